// Entries for the net that this module is compiled for, in any layout and with any product.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "eigen_net.hpp"

namespace bench::eigen {

inline constexpr Shape shape = parse_shape(NET);
inline constexpr bool narrow = shape.widest() <= 64;

template <Layout L, class Product>
std::string setting() {
  return std::string{Product::name} + ", block of " + std::to_string(L.block) +
         (L.activations == Eigen::RowMajor ? ", rows across the lanes" : "") +
         (L.weights == Eigen::RowMajor ? ", row-major weights" : "");
}

template <Layout L, class Product>
Entry inference(const Problem& problem) {
  static_assert(rows % L.block == 0);
  const auto network = std::make_shared<Network<shape, L, Product>>(problem);
  return {L.block == 1 ? Mode::one_row : Mode::many_rows, setting<L, Product>(),
          [network, x = problem.inputs](float* y) {
            auto& local = *network;
            for (std::size_t row = 0; row < rows; row += L.block) {
              local.predict(x + row * shape.inputs(), y + row * shape.outputs());
              end_of_call();
            }
          }};
}

template <int Order, class Product>
Entry training(const Problem& problem) {
  constexpr Layout layout{batch, Order};
  const auto network = std::make_shared<Network<shape, layout, Product>>(problem);
  return {Mode::training, setting<layout, Product>(), [network, &problem](float* losses) {
            for (std::size_t step = 0; step < steps; ++step) {
              losses[step] = network->step(problem.inputs + step * batch * shape.inputs(),
                                           problem.targets + step * batch * shape.outputs());
            }
          }};
}

}  // namespace bench::eigen
