// Elementwise work and sums, in either layout. `f` takes one pack of each operand.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>

#include <typenet/kernel/block.hpp>
#include <typenet/simd/shuffle.hpp>

namespace typenet::inline TYPENET_TARGET::detail::kernel {

inline constexpr auto same = [](auto a) { return a; };
inline constexpr auto sum = [](auto a, auto b) { return a + b; };
inline constexpr auto product = [](auto a, auto b) { return a * b; };
inline constexpr auto larger = [](auto a, auto b) { return at_least(a, b); };
inline constexpr auto smaller = [](auto a, auto b) { return at_most(a, b); };

/// Replaces the lanes past the row's last feature by copies of that feature. What is then computed
/// in those lanes raises a floating-point exception only if the real value does too.
template <class Cell, simd::AnyPack P>
TYPENET_INLINE constexpr P without_padding([[maybe_unused]] Cell at, P pack) {
  using E = typename Cell::Of;
  if constexpr (constexpr std::size_t rest = E::features % E::step; rest != 0) {
    if (at.feature + E::step > E::features) {
      // Without `opaque`, clang sees that those lanes are never used, and drops the shuffle.
      return opaque(simd::shuffle<simd::RepeatLast<rest>>(pack, pack));
    }
  }
  return pack;
}

/// Reads an operand's pack, and makes its padding safe to compute with. Only views have padding.
template <class Operand>
TYPENET_INLINE constexpr auto load_operand(const Operand& operand, auto at) {
  if constexpr (View<Operand>) {
    return without_padding(at, operand[at]);
  } else {
    return operand[at];
  }
}

/// Calls `f` on the operands' packs at a cell. `same` only copies, so it may be given any padding.
template <class F>
TYPENET_INLINE constexpr auto apply_at(const F& f, [[maybe_unused]] auto at,
                                       const auto&... operands) {
  if constexpr (std::same_as<const F, decltype(same)>) {
    return f(operands[at]...);
  } else {
    return f(load_operand(operands, at)...);
  }
}

/// The rows that one pack spans: several with `AcrossRows`, and one with `AcrossFeatures`. `sum`,
/// `mean`, `max` and `reduce` work over the features of each row. They return a *result per row*: a
/// pack in which each lane holds the result of the row that the lane belongs to.
template <class E>
class Strip {
 public:
  using Pack = typename E::Pack;

  TYPENET_INLINE constexpr Strip(E extent, std::size_t row) : count_{extent.count}, row_{row} {}

  template <class Out>
  TYPENET_INLINE constexpr void map(Out out, auto f, auto... in) const {
    if constexpr (Wanted<Out>) {
      TYPENET_UNROLL_BY(2)
      for (std::size_t feature = 0; feature < E::features; feature += E::step) {
        const Cell at{row_, feature};
        out.put(at, kernel::apply_at(f, at, in...));
      }
    }
  }

  [[nodiscard]] TYPENET_INLINE constexpr Pack sum(auto f, auto... in) const {
    return reduce(kernel::sum, 0, f, in...);
  }

  [[nodiscard]] TYPENET_INLINE constexpr Pack mean(auto f, auto... in) const {
    return sum(f, in...) * (1.0 / E::features);
  }

  /// A NaN among the features may be ignored.
  [[nodiscard]] TYPENET_INLINE constexpr Pack max(auto in) const {
    constexpr auto lowest = std::numeric_limits<typename E::Scalar>::lowest();
    return reduce(larger, lowest, same, in);
  }

  /// Zeroes some lanes of a result per row, so that adding up the lanes counts each real row once.
  [[nodiscard]] TYPENET_INLINE constexpr Pack once_each(Pack per_row) const {
    return select(E::Layout::across_rows ? Valid{count_}[Cell{row_, 0}] : Pack::first(1), per_row,
                  0);
  }

  /// Each row's first feature in `block`, which may have any width, as a result per row.
  [[nodiscard]] TYPENET_INLINE constexpr Pack first(View auto block) const {
    if constexpr (E::Layout::across_rows) {
      return Pack::load(block.address(row_, 0));
    } else {
      return *block.address(row_, 0);
    }
  }

  /// Writes a result per row to a view that is one feature wide.
  template <View Out>
    requires(Out::features == 1)
  TYPENET_INLINE constexpr void put(Out out, Pack per_row) const {
    out.put({row_, 0}, simd::narrow<Out::Pack::lanes>(per_row));
  }

  // A strip is its own iterator.
  TYPENET_INLINE constexpr Strip operator*() const { return *this; }
  TYPENET_INLINE constexpr void operator++() { row_ += E::Layout::strip; }
  TYPENET_INLINE constexpr bool operator!=(std::size_t end) const { return row_ < end; }
  [[nodiscard]] TYPENET_INLINE constexpr Strip begin() const { return *this; }
  [[nodiscard]] TYPENET_INLINE constexpr std::size_t end() const {
    return round_up(count_, E::Layout::group);
  }

  /// Combines f(in...) over each row's features, starting from `identity`.
  [[nodiscard]] TYPENET_INLINE constexpr Pack reduce(auto combine, Pack identity, auto f,
                                                     auto... in) const {
    constexpr std::size_t whole = E::features / E::step;
    constexpr std::size_t ways = std::clamp<std::size_t>(whole / 2, 1, 4);
    Pack partial[ways];
    TYPENET_UNROLL
    for (Pack& one : partial) {
      one = identity;
    }
    for_each_run<whole, ways>([&]<std::size_t Length>(std::size_t first, Size<Length>) {
      TYPENET_UNROLL
      for (std::size_t i = 0; i < Length; ++i) {
        [[maybe_unused]] const Cell at{row_, (first + i) * E::step};
        partial[i] = combine(partial[i], f(in[at]...));
      }
    });
    Pack total = partial[0];
    TYPENET_UNROLL
    for (std::size_t i = 1; i < ways; ++i) {
      total = combine(total, partial[i]);
    }
    if constexpr (E::features % E::step != 0) {
      const Cell at{row_, whole * E::step};
      total = combine(total, select(Valid{count_}[at], kernel::apply_at(f, at, in...), identity));
    }
    if constexpr (E::Layout::across_rows) {
      return total;
    } else {
      return spread(total, combine);
    }
  }

 private:
  using Cell = typename E::Cell;

  std::size_t count_;
  std::size_t row_;
};

/// The strips of a view, as a range.
template <View V>
TYPENET_INLINE constexpr Strip<ExtentOf<V>> strips(const V& view) {
  return {view.extent(), 0};
}

/// out = f(in...).
template <class Out>
TYPENET_INLINE constexpr void map(Out out, auto f, auto... in) {
  if constexpr (Wanted<Out>) {
    for (const auto strip : strips(out)) {
      strip.map(out, f, in...);
    }
  }
}

/// For each feature, reduces f(first, rest...) over all rows with `combine`, and combines the
/// result with what is already in out[feature].
template <View Out, View First>
TYPENET_INLINE constexpr void combine_rows(Out out, auto combine, typename First::Pack identity,
                                           auto f, First first, auto... rest) {
  using Pack = typename First::Pack;
  using Layout = typename First::Layout;
  constexpr std::size_t packs = divide_up(First::features, First::step);
  constexpr std::size_t together =
      std::min<std::size_t>(packs, Layout::across_rows ? Out::step : 4);
  const auto add = [&](std::size_t feature, auto total) {
    const typename Out::Cell at{0, feature};
    out.put(at, combine(out[at], total));
  };

  TYPENET_UNROLL_BY(1)
  for (std::size_t pack = 0; pack < packs; pack += together) {
    Pack totals[together];
    TYPENET_UNROLL
    for (Pack& total : totals) {
      total = identity;
    }
    TYPENET_UNROLL_BY(1)
    for (std::size_t row = 0; row < first.count; row += Layout::strip) {
      const auto valid = Pack::first(first.count - row);
      TYPENET_UNROLL
      for (std::size_t i = 0; i < together; ++i) {
        // An index past the last pack reads that pack again. Its total is not used.
        const typename First::Cell at{
            row, (packs % together == 0 ? pack + i : std::min(pack + i, packs - 1)) * First::step};
        const Pack total = combine(totals[i], kernel::apply_at(f, at, first, rest...));
        totals[i] = Layout::across_rows ? select(valid, total, totals[i]) : total;
      }
    }
    if constexpr (Layout::across_rows) {
      add(pack, simd::fold<Out::step>(totals, combine));
    } else {
      TYPENET_UNROLL
      for (std::size_t i = 0; i < together; ++i) {
        if (pack + i < packs) {
          add((pack + i) * First::step, totals[i]);
        }
      }
    }
  }
}

/// out[feature] += the sum over rows of f(in...).
template <class Out>
TYPENET_INLINE constexpr void add_rows(Out out, auto f, auto... in) {
  if constexpr (Wanted<Out>) {
    combine_rows(out, sum, 0, f, in...);
  }
}

}  // namespace typenet::inline TYPENET_TARGET::detail::kernel
