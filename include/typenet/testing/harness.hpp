// Runs a network on given numbers in a chosen layout and mode, for the conformance suite.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include <typenet/graph/program.hpp>
#include <typenet/model/initialize.hpp>
#include <typenet/model/network.hpp>

namespace typenet::inline TYPENET_TARGET::testing {

using Doubles = std::vector<double>;

/// What goes into a pass. Every number is exact in a float.
struct Sample {
  std::size_t rows;
  Doubles weights;
  Doubles x;
  Doubles dy;

  /// Tensors such as a norm's weight and bias are random too, since their defaults of 1 and 0 would
  /// hide mistakes. Each is up to 0.5 above its default, so a variance stays positive and a maximum
  /// stays above its minimum.
  Sample(std::span<const protocol::Tensor> tensors, std::size_t inputs, std::size_t outputs,
         std::size_t count)
      : rows{count}, weights(detail::extent_of(tensors)), x(count * inputs), dy(count * outputs) {
    detail::Random random{count, inputs};
    const auto draw = [&](double centre, double spread) {
      return static_cast<double>(static_cast<float>(centre + spread * random.symmetric()));
    };
    for (const protocol::Tensor& tensor : tensors) {
      tensor.write(weights.data(), [&](std::size_t) {
        return tensor.fan_in > 0 ? draw(0, 2 / std::sqrt(static_cast<double>(tensor.fan_in)))
                                 : draw(tensor.fill + 0.25, 0.25);
      });
    }
    std::ranges::generate(x, [&] { return draw(0, 2); });
    std::ranges::generate(dy, [&] { return draw(0, 1); });
  }
};

/// The results of a pass. A vector is empty if the pass's mode does not compute it.
struct Outcome {
  Doubles y;
  Doubles dx;
  Doubles gradients;
};

using Runner = Outcome (*)(const Sample&);

template <class T>
std::vector<T> converted(const auto& values) {
  std::vector<T> result(values.size());
  std::ranges::transform(values, result.begin(), [](auto value) { return static_cast<T>(value); });
  return result;
}

/// Runs `Net` on `sample` in the layout `Wanted`, except that rows with several positions always
/// use `AcrossFeatures`. The workspace starts as NaN, to expose any value that is read before it is
/// written.
template <class Net, class Wanted, protocol::Mode Mode>
Outcome run(const Sample& sample) {
  using T = typename Wanted::Scalar;
  using G = detail::Graph<Net>;
  using Program =
      detail::Program<G, detail::graph::Goal{G::output,
                                             Mode == protocol::Mode::inference
                                                 ? detail::graph::Gradients::none
                                                 : detail::graph::Gradients::of_weights_and_input}>;
  using Layout = std::conditional_t<Wanted::across_rows && (Program::positions > 1),
                                    detail::kernel::AcrossFeatures<T, Wanted::lanes>, Wanted>;
  using Pass = protocol::Pass<Layout, Mode>;

  const std::size_t rows = sample.rows;
  const std::size_t capacity = detail::round_up(rows, Layout::group);
  const std::vector<T> weights = converted<T>(sample.weights);
  const std::vector<T> inputs = converted<T>(sample.x);
  const std::vector<T> dy = converted<T>(sample.dy);
  std::vector<T> workspace(Program::room * capacity + 1, std::numeric_limits<T>::quiet_NaN());
  std::vector<T> outputs(rows * G::outputs);
  std::vector<T> dx(Pass::keeps ? rows * G::inputs : 0);
  std::vector<T> gradients(Pass::training ? G::extent : 0);

  const Pass pass{weights.data(), workspace.data(), capacity, gradients.data(), 1};
  const auto x = Program::input(pass, RowView<const T, G::inputs>{inputs.data(), rows});
  const auto y = Program::forward(pass, x);
  transfer(RowView<T, G::outputs>{outputs.data(), rows}, y);
  if constexpr (Pass::keeps) {
    transfer(RowView<const T, G::outputs>{dy.data(), rows}, y);
    transfer(RowView<T, G::inputs>{dx.data(), rows}, Program::backward(pass, x));
  }
  return {converted<double>(outputs), converted<double>(dx), converted<double>(gradients)};
}

}  // namespace typenet::inline TYPENET_TARGET::testing
