// Rows to train on, with their targets and weights, checked and in one form.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <typenet/core/rows.hpp>
#include <typenet/simd/pack.hpp>
#include <typenet/train/labels.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// How much each row, or each output value of each row, counts in the loss. By default there are no
/// weights, and everything counts equally.
template <class T, std::size_t Outputs>
class Weights {
 public:
  Weights() = default;

  template <class R>
    requires(Contiguous<const R> || RowTraits<R>::width != 0)
  Weights(const R& range) : given_{true} {
    if constexpr (RowTraits<const R>::width > 1) {
      view_ = as_rows<const T, Outputs, compile_error::TargetWidth>(range, "weights");
      wide_ = true;
    } else {
      const auto flat = as_rows<const T, 1, compile_error::TargetWidth>(range, "weights");
      view_ = {flat.data, flat.count, flat.row_stride, 0};
    }
  }

  /// Views the weights as `rows` rows of `Outputs` values, repeating a row's weight if it has only
  /// one. The view's `data` is null if no weights were given. Throws if their number does not fit.
  [[nodiscard]] RowView<const T, Outputs> spread_over(std::size_t rows) const {
    if (!given_ || view_.count == rows) {
      return view_;
    }
    if (wide_ || view_.count != rows * Outputs) {
      fail(
          "there are %zu weights for %zu rows: give one a row, or one for each of the %zu output "
          "values",
          view_.count * (wide_ ? Outputs : 1), rows, rows * Outputs);
    }
    return {view_.data, rows, view_.row_stride * static_cast<std::ptrdiff_t>(Outputs),
            view_.row_stride};
  }

 private:
  RowView<const T, Outputs> view_;
  bool given_ = false;
  bool wide_ = false;
};

/// A tag that lets a `Batch` have no rows, as one MPI rank's may.
struct MayBeEmpty {};

/// What a loss takes as targets.
enum class Targets : std::uint8_t {
  any_values,
  probabilities,  ///< Values from 0 to 1.
  classes,        ///< Probabilities, or a label for each row.
};

/// Which lanes are below 0 or above 1, by more than rounding. NaN is neither.
template <simd::AnyPack P>
TYPENET_INLINE auto not_a_probability(P value) {
  return abs(value - 0.5) > 0.5 + 1e-6;
}

/// Rows of inputs, each with a row of targets or a label. A target whose weight is 0 may be
/// anything.
template <class T, std::size_t Inputs, std::size_t Outputs, Targets Kind>
struct Batch {
  RowView<const T, Inputs> inputs;
  RowView<const T, Outputs> targets;
  Labels labels;
  RowView<const T, Outputs> weights;

  /// No rows, as when there is no validation data.
  Batch() = default;

  template <class X, class Y>
  Batch(const X& x, const Y& y, const Weights<T, Outputs>& w = {},
        std::optional<MayBeEmpty> empty = {}) {
    // The types are checked here, and not left to `as_rows`, to make the error a level shorter.
    static_assert(sizeof(RowCheck<const T, Inputs, compile_error::InputWidth, const X>) > 0);
    inputs = as_rows<const T, Inputs, compile_error::InputWidth>(x, "inputs");
    using Given = RowTraits<const Y>;
    constexpr bool maybe_labels = Kind == Targets::classes && Given::width == 0;
    if constexpr (maybe_labels && std::integral<typename Given::Value>) {
      same_row_count<X, Inputs, Y, 1>();
      labels = {std::data(y), std::size(y)};
      expect_rows(inputs.count, labels.count(), "labels");
    } else if constexpr (maybe_labels && shows_real_labels<X, Y>()) {
      static_assert(sizeof(compile_error::LabelsAreIntegers<Y>) > 0);
    } else {
      static_assert(sizeof(RowCheck<const T, Outputs, compile_error::TargetWidth, const Y>) > 0);
      same_row_count<X, Inputs, Y, Outputs>();
      if constexpr (maybe_labels && Contiguous<const Y>) {
        expect_no_real_labels(std::size(y));
      }
      targets = as_rows<const T, Outputs, compile_error::TargetWidth>(y, "targets");
      expect_rows(inputs.count, targets.count, "targets");
    }
    if (!empty) {
      expect_some(inputs.count);
    }

    weights = w.spread_over(inputs.count);
    if (labelled()) {
      labels.expect_below(Outputs, [this](std::size_t row) { return left_out(row); });
    } else if (Kind != Targets::any_values && !plainly_probabilities()) {
      expect_probabilities();
    }
  }

  [[nodiscard]] std::size_t count() const { return inputs.count; }
  [[nodiscard]] bool labelled() const { return Kind == Targets::classes && labels.present(); }
  [[nodiscard]] bool weighted() const { return weights.data != nullptr; }

 private:
  /// Whether the sizes in the types show that `Y`, a flat range of reals, cannot hold a row of
  /// probabilities for each input row. The user then probably gave class labels as reals.
  template <class X, class Y>
  static consteval bool shows_real_labels() {
    constexpr std::size_t given = RowTraits<const Y>::values;
    constexpr std::size_t input_values = RowTraits<const X>::values;
    using Value = std::remove_const_t<typename RowTraits<const Y>::Value>;
    if (!std::same_as<Value, T> || given == std::dynamic_extent || given == 0 || Outputs == 1) {
      return false;
    }
    return input_values == std::dynamic_extent ? given % Outputs != 0
                                               : input_values == given * Inputs;
  }

  void expect_no_real_labels(std::size_t values) const {
    if (values > 0 && values == count()) {
      fail(
          "there is one real target for each of the %zu rows, but class labels are integers: give "
          "a range of integers, or %zu probabilities a row",
          values, Outputs);
    }
  }

  [[nodiscard]] bool counts(std::size_t row, std::size_t output) const {
    return !weighted() || weights(row, output) != 0;
  }

  [[nodiscard]] bool left_out(std::size_t row) const {
    for (std::size_t output = 0; output < Outputs; ++output) {
      if (counts(row, output)) {
        return false;
      }
    }
    return true;
  }

  /// A fast check that ignores the weights. True means that no target is out of range. False means
  /// that one is, or that the targets are too few or too scattered to load as packs.
  [[nodiscard]] bool plainly_probabilities() const {
    using P = simd::Pack<T>;
    const std::size_t size = count() * Outputs;
    if (!targets.contiguous() || size < P::lanes) {
      return false;
    }
    auto outside = not_a_probability(P::load(targets.data + size - P::lanes));
    TYPENET_UNROLL_BY(4)
    for (std::size_t i = 0; i < size - P::lanes; i += P::lanes) {
      outside = outside || not_a_probability(P::load(targets.data + i));
    }
    return !any(outside);
  }

  /// Throws if a finite target is outside 0 to 1 and its weight is not 0. A target that is not
  /// finite passes here: the trainer refuses that step later, as it does with any other loss.
  void expect_probabilities() const {
    for (std::size_t row = 0; row < count(); ++row) {
      for (std::size_t output = 0; output < Outputs; ++output) {
        const T target = targets(row, output);
        if (counts(row, output) && simd::is_finite(target) &&
            any(not_a_probability(simd::Pack<T, 1>{target}))) {
          fail("the target %g in row %zu is out of range: this loss takes targets from 0 to 1",
               static_cast<double>(target), row);
        }
      }
    }
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
