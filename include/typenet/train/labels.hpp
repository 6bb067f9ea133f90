#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <typenet/core/error.hpp>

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

  /// Throws if a label is negative or not below `classes`. Rows for which `left_out(row)` is true
  /// may have any label.
  void expect_below(std::size_t classes, auto left_out) const {
    const bool all_inside = largest() < classes;
    for (std::size_t row = 0; !all_inside && row < count_; ++row) {
      if (static_cast<std::uint64_t>((*this)[row]) >= classes && !left_out(row)) {
        fail("the label %lld in row %zu is out of range: there are %zu classes",
             static_cast<long long>((*this)[row]), row, classes);
      }
    }
  }
  void expect_below(std::size_t classes) const {
    expect_below(classes, [](std::size_t) { return false; });
  }

 private:
  /// A negative label counts as huge. The loop has no early exit, which makes it quicker.
  [[nodiscard]] std::uint64_t largest() const {
    std::uint64_t most = 0;
    for (std::size_t row = 0; row < count_; ++row) {
      most = std::max(most, static_cast<std::uint64_t>((*this)[row]));
    }
    return most;
  }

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

}  // namespace typenet::inline TYPENET_TARGET::detail
