// Deals a data set out in batches, in a new order each epoch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include <typenet/core/buffer.hpp>
#include <typenet/core/random.hpp>
#include <typenet/core/sizes.hpp>
#include <typenet/train/batch.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class Batch>
class Shuffler;

template <class T, std::size_t Inputs, std::size_t Outputs, bool TakesLabels>
class Shuffler<Batch<T, Inputs, Outputs, TakesLabels>> {
  using Rows = Batch<T, Inputs, Outputs, TakesLabels>;

 public:
  /// Batches have at most `most` rows.
  Shuffler(const Rows& all, std::size_t most)
      : all_{all},
        order_{all.count()},
        inputs_{most * Inputs},
        targets_{most * Outputs},
        weights_{most * Outputs},
        labels_{most} {
    if (all.count() > UINT32_MAX) {
      fail("cannot shuffle %zu rows: the most is %u", all.count(), UINT32_MAX);
    }
  }

  /// Fisher and Yates's shuffle, inside out, so that the order depends on `random` alone.
  void shuffle(Random random) {
    std::uint32_t* const order = order_.data();
    for (std::uint32_t i = 0; i < all_.count(); ++i) {
      const std::uint32_t other = random.below(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
  }

  /// A copy of `count` rows, from place `first` in the order. It lasts until the next call.
  Rows part(std::size_t first, std::size_t count) {
    Rows batch;
    batch.inputs = gather(all_.inputs, inputs_.data(), first, count);
    if (all_.labelled()) {
      for (std::size_t i = 0; i < count; ++i) {
        labels_.data()[i] = static_cast<std::int32_t>(all_.labels[order_.data()[first + i]]);
      }
      batch.labels = {labels_.data(), count};
    } else {
      batch.targets = gather(all_.targets, targets_.data(), first, count);
    }
    if (all_.weighted()) {
      batch.weights = gather(all_.weights, weights_.data(), first, count);
    }
    return batch;
  }

 private:
  template <std::size_t N>
  RowView<const T, N> gather(RowView<const T, N> from, T* to, std::size_t first,
                             std::size_t count) const {
    const std::uint32_t* const order = order_.data();
    const std::size_t last = from.count - 1;
    constexpr std::size_t ahead =
        std::max<std::size_t>(32 / divide_up(N * sizeof(T), cache_line), 1);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t row = order[first + i];
      if (from.column_stride == 1) {
        const T* const later = &from(order[std::min(first + i + ahead, last)], 0);
        for (std::size_t column = 0; column < N; column += cache_line / sizeof(T)) {
          TYPENET_PREFETCH(later + column);
        }
        std::memcpy(to + i * N, &from(row, 0), N * sizeof(T));
      } else {
        for (std::size_t column = 0; column < N; ++column) {
          to[i * N + column] = from(row, column);
        }
      }
    }
    return {to, count};
  }

  Rows all_;
  Buffer<std::uint32_t> order_;
  Buffer<T> inputs_;
  Buffer<T> targets_;
  Buffer<T> weights_;
  Buffer<std::int32_t> labels_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
