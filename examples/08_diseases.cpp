// What goes wrong in a deep network, how the health report shows it, and what cures it.

#include <cmath>
#include <cstddef>
#include <iostream>
#include <vector>

#include <typenet/inspect/health.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

template <class... Block>
using Five = Seq<Block..., Block..., Block..., Block..., Block...>;
using Dense = Linear<8, 8>;

// Weights drawn as He's are, times a gain, and biases of zero.
template <int Gain>
struct Scale {
  static constexpr double squared_bound(const protocol::Tensor& tensor) {
    return Gain * Gain * init::He::squared_bound(tensor);
  }
};

// The report on a network that is to copy its input.
Health examine(const char* title, auto model) {
  std::vector<float> rows(512);  // 64 rows of 8.
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<float>(std::sin(i * i));
  const Health report = health(Trainer{model, MSE{}, SGD{}}, rows, rows);
  std::cout << title << "\n\n" << report << '\n';
  return report;
}

template <class Net>
Model<Net> drawn(auto scheme) {
  Model<Net> model;
  model.initialize(scheme, Seed{1});
  return model;
}

// As after one step that was far too large.
template <class Net>
Model<Net> knocked(Model<Net> model) {
  model.template set<"0.bias">({0, -5, 0, -5, 0, -5, 0, -5});
  return model;
}

double first_over_last(const Health& report) {
  return report["0"].gradient.value_or(0) / report["8"].gradient.value_or(1);
}

}  // namespace

int main() {
  const auto relu = drawn<Five<Dense, ReLU>>(init::He{});

  const Health vanishing = examine(
      "A sigmoid's slope is at most 0.25, so little of the gradient reaches the first layer.",
      drawn<Five<Dense, Sigmoid>>(init::Xavier{}));
  const Health flowing = examine("The cure: ReLU's slope is 1 wherever it is active.", relu);

  const Health dead =
      examine("A ReLU that is never active gets no gradient, and so stays dead.", knocked(relu));
  const Health leaky = examine("The cure: a leaky ReLU always has a slope.",
                               knocked(drawn<Seq<Dense, LeakyReLU<>>>(init::He{})));

  const Health growing = examine("ReLU has no bound: with large weights the outputs keep growing.",
                                 drawn<Five<Dense, ReLU>>(Scale<4>{}));
  const Health held = examine("The cure: BatchNorm brings them back at each layer.",
                              drawn<Five<Dense, BatchNorm<8>, ReLU>>(Scale<4>{}));

  const bool right = first_over_last(vanishing) < 0.01 && first_over_last(flowing) > 0.1 &&
                     dead["1"].dead == 0.5 && leaky["1"].dead == 0 &&  //
                     growing["9"].spread > 50 && held["14"].spread < 1;
  return right ? 0 : 1;
}
