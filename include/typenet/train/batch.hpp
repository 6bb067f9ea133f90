// Rows to train on, with their targets and weights, checked and in one form.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>

#include <typenet/core/rows.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// Class labels of any integer type.
class Labels {
 public:
  Labels() = default;

  template <std::integral I>
  Labels(const I* data, std::size_t count)
      : data_{reinterpret_cast<const std::byte*>(data)},
        count_{count},
        size_{sizeof(I)},
        signed_{std::is_signed_v<I>} {}

  [[nodiscard]] bool present() const { return size_ > 0; }
  [[nodiscard]] std::size_t count() const { return count_; }

  TYPENET_INLINE std::int64_t operator[](std::size_t i) const {
    switch (size_) {
      case 1:
        return read<std::int8_t>(i);
      case 2:
        return read<std::int16_t>(i);
      case 4:
        return read<std::int32_t>(i);
      default:
        return read<std::int64_t>(i);
    }
  }

  void expect_below(std::size_t classes) const {
    for (std::size_t row = 0; row < count_; ++row) {
      if (static_cast<std::uint64_t>((*this)[row]) >= classes) {
        fail("the label %lld in row %zu is out of range: there are %zu classes",
             static_cast<long long>((*this)[row]), row, classes);
      }
    }
  }

 private:
  template <class I>
  [[nodiscard]] TYPENET_INLINE std::int64_t read(std::size_t i) const {
    I label{};
    std::memcpy(&label, data_ + i * sizeof(I), sizeof(I));
    return signed_ ? label : static_cast<std::int64_t>(static_cast<std::make_unsigned_t<I>>(label));
  }

  const std::byte* data_ = nullptr;
  std::size_t count_ = 0;
  std::size_t size_ = 0;
  bool signed_ = false;
};

/// The weights of a loss, one a row or one an output value. The default is none.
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

  /// One weight for each output value of `rows` rows; or with no data, none.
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

struct MayBeEmpty {};

/// Rows of inputs, each with a row of targets or, if the loss takes them, a label.
template <class T, std::size_t Inputs, std::size_t Outputs, bool TakesLabels>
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
    // The widths are checked here, and not left to `as_rows`, to make the error a level shorter.
    static_assert(sizeof(WidthCheck<const X, Inputs, compile_error::InputWidth>) > 0);
    inputs = as_rows<const T, Inputs, compile_error::InputWidth>(x, "inputs");
    if constexpr (TakesLabels && std::integral<typename RowTraits<const Y>::Value> &&
                  RowTraits<const Y>::width == 0) {
      same_row_count<X, Inputs, Y, 1>();
      labels = {std::data(y), std::size(y)};
      expect_rows(inputs.count, labels.count(), "labels");
      labels.expect_below(Outputs);
    } else {
      static_assert(sizeof(WidthCheck<const Y, Outputs, compile_error::TargetWidth>) > 0);
      same_row_count<X, Inputs, Y, Outputs>();
      targets = as_rows<const T, Outputs, compile_error::TargetWidth>(y, "targets");
      expect_rows(inputs.count, targets.count, "targets");
    }
    if (!empty) {
      expect_some(inputs.count);
    }

    weights = w.spread_over(inputs.count);
  }

  [[nodiscard]] std::size_t count() const { return inputs.count; }
  [[nodiscard]] bool labelled() const { return TakesLabels && labels.present(); }
  [[nodiscard]] bool weighted() const { return weights.data != nullptr; }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
