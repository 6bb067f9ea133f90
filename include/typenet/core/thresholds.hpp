// The sizes at which the library changes from one method to another. Each decides speed, and none
// decides more of a result than its rounding. Beside each are the options of `./dev bench` that
// show its effect: run them before and after you change it.
#pragma once

#include <cstddef>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail::threshold {

// What is compiled in place, and what becomes a call.

/// A tile with at most this many inputs is inlined, since a call would cost too much beside it.
/// Benchmark: --net 16-32-32-4_relu --mode many_rows.
inline constexpr std::size_t shallow_depth = 32;

/// For one row, so is a matrix product with at most this many weights.
/// Benchmark: --net 17-64-64-6_tanh --mode one_row.
inline constexpr std::size_t small_product = 4096;

/// For many rows, a stage is inlined if a group of rows can stay in registers through it. It then
/// has at most this many inputs times outputs, outputs, and numbers in its tensors.
/// Benchmark: --net 3-4-1_relu_sigmoid 12-5-5-3_relu_sigmoid --mode many_rows.
inline constexpr std::size_t tiny_product = 32;
inline constexpr std::size_t tiny_width = 8;
inline constexpr std::size_t tiny_extent = 256;

/// No stage of a longer forward pass is inlined, since that doubles its compile time. A network
/// with joins may be longer, since a call that ends in a join costs more.
/// Benchmarks: --footprint, and --breadth, the table of larger networks.
inline constexpr std::size_t inlined_stages = 12;
inline constexpr std::size_t inlined_stages_with_joins = 32;

/// The most stages that one function calls. Benchmark: --footprint.
inline constexpr std::size_t stages_in_a_function = 32;

/// A model with at most this many parameters is inlined into the caller of `model(x)`.
/// Benchmarks: --net 3-4-1_relu_sigmoid --mode one_row, and --footprint.
inline constexpr std::size_t inlined_parameters = 256;

/// The most operations in one stage. An activation with its slope and a join after it takes four.
/// Benchmark: --breadth, the table of layers.
inline constexpr std::size_t stage_operations = 6;

/// A tile's loop is unrolled whole if it makes at most this many multiply-adds.
/// Benchmark: --net 16-32-32-4_relu 17-64-64-6_tanh.
inline constexpr std::size_t unrolled_for_one_row = 256;
inline constexpr std::size_t unrolled_for_many_rows = 64;

// The shape of a tile.

/// The most rows in a tile, and the fewest sums that hide the latency of a multiply-add.
/// Benchmarks: --suite awkward, with and without --avx2.
inline constexpr std::size_t tallest_tile = 12;
constexpr std::size_t fewest_sums(std::size_t packs_across) {
  if (simd::registers == 32) {
    return packs_across < 3 ? 8 * packs_across : 20;
  }
  return packs_across == 1 ? 8 : 10;
}

/// The rows that are transposed at a time, for a matrix's gradient. Benchmark: --mode training.
inline constexpr std::size_t transposed_rows = 64;

/// The gradient of a matrix with more numbers than this is worth no pass of its own, to zero it or
/// to check it. Benchmark: --net 8-16-16-1_tanh 17-64-64-6_tanh --mode training.
inline constexpr std::size_t small_gradient = 256;

// Skipping the inputs that are zero. Benchmark for all: --net 17-256-256-6_relu.

/// Skipping beats the plain tile, which shares its loads among rows, if a third or more are zero.
constexpr bool sparse_enough(std::size_t not_zero, std::size_t all) {
  return 3 * not_zero <= 2 * all;
}

/// The share of zeros is judged from this many rows in inference, and features in training.
inline constexpr std::size_t sampled_rows = 3;
inline constexpr std::size_t sampled_features = 24;

/// The most words of bits that list the other inputs, and the most tiles' rows that they cover.
inline constexpr std::size_t sparse_words = 4096;
inline constexpr std::size_t sparse_tiles = 11;

// How many rows go through at a time. Benchmark for all: --breadth, the table of rows a call.

/// The bytes of the first cache, on the processors that have the least.
inline constexpr std::size_t first_cache = std::size_t{32} * 1024;

/// A chunk has at most this many rows, even if more would stay in that cache.
inline constexpr std::size_t longest_chunk = 256;

/// A chunk in training has at least this many, since each chunk adds to all gradients.
inline constexpr std::size_t shortest_training_chunk = 64;

/// Training code is compiled a second time, for batches of a few rows, if that saves most of a
/// group's work and the network has at most this many tensors. Benchmark: also --footprint.
inline constexpr std::size_t tensors_for_two_layouts = 48;

// Threads. Benchmark: --breadth, the table of threads.

/// A thread needs this many vector operations to pay for waking it, and this many rows to pay for
/// fetching the weights.
inline constexpr std::size_t operations_for_a_thread = 32'768;
inline constexpr std::size_t rows_for_a_thread = 32;

}  // namespace typenet::inline TYPENET_TARGET::detail::threshold
