// The laws that every layer obeys, built in or not. It needs no test framework.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include <typenet/layer/linear.hpp>
#include <typenet/testing/harness.hpp>

namespace typenet::inline TYPENET_TARGET::testing {

/// Checks passes of one network against each other, and collects what is wrong.
class Laws {
 public:
  template <class G>
  Laws(std::type_identity<G> /*graph*/, double tolerance)
      : tensors_{G::tensors},
        inputs_{G::inputs},
        outputs_{G::outputs},
        whole_batch_{G::whole_batch},
        tolerance_{tolerance} {}

  /// Checks the gradients from `backward` against finite differences of `forward`.
  void differences(const char* law, Runner runner) {
    Sample point = sample(5);
    const Outcome exact = runner(point);
    Doubles dx = exact.dx;
    for (std::size_t i = 0; i < dx.size(); i += 1 + dx.size() / most_probes) {
      dx[i] = difference(runner, point, point.x[i]);
    }
    Doubles gradients = exact.gradients;
    for (const protocol::Tensor& tensor : tensors_) {
      const bool trained = tensor.learns() && !gradients.empty();
      for (std::size_t i = 0; trained && i < tensor.size(); i += 1 + tensor.size() / most_probes) {
        const std::size_t at = tensor.position(i / tensor.columns, i % tensor.columns);
        gradients[at] = difference(runner, point, point.weights[at]);
      }
    }
    compare(law, point.rows, exact, {exact.y, dx, gradients}, 1e-6);
  }

  /// Checks that two passes agree, on row counts around every lane count and tile height.
  void agreement(const char* law, Runner runner, Runner reference) {
    for (const std::size_t rows :
         {0U, 1U, 2U, 3U, 5U, 6U, 7U, 8U, 9U, 15U, 16U, 17U, 31U, 32U, 33U, 70U}) {
      // Batch statistics of very few rows magnify rounding without bound.
      if (!whole_batch_ || rows >= 5) {
        compare(law, rows, runner(sample(rows)), reference(sample(rows)), tolerance_);
      }
    }
  }

  /// Checks that each row gives the same output alone as it does in a batch.
  void independence(const char* law, Runner one, Runner many) {
    const Sample all = sample(19);
    Outcome joined;
    for (std::size_t row = 0; row < all.rows; ++row) {
      Sample single = all;
      single.rows = 1;
      single.x = converted<double>(std::span{all.x}.subspan(row * inputs_, inputs_));
      const Doubles y = one(single).y;
      joined.y.insert(joined.y.end(), y.begin(), y.end());
    }
    compare(law, all.rows, joined, many(all), tolerance_);
  }

  [[nodiscard]] const std::string& faults() const { return faults_; }

 private:
  static constexpr std::size_t most_probes = 40;

  [[nodiscard]] Sample sample(std::size_t rows) const {
    return {tensors_, inputs_, outputs_, rows};
  }

  /// The derivative of sum(dy * y) with respect to `value`, by central differences. `value` must
  /// refer to an input or a weight inside `point`.
  static double difference(Runner runner, Sample& point, double& value) {
    constexpr double step = 0x1p-22;
    const auto at = [&](double change) {
      const double before = std::exchange(value, value + change);
      const Doubles y = runner(point).y;
      value = before;
      return std::inner_product(y.begin(), y.end(), point.dy.begin(), 0.0);
    };
    return (at(step) - at(-step)) / (2 * step);
  }

  /// Records a fault if a value is off by more than `tolerance` times the largest absolute value
  /// expected, or times 1 if that is larger.
  void compare(const char* law, std::size_t rows, const Outcome& got, const Outcome& expected,
               double tolerance) {
    for (const auto& [name, part] : {std::pair{"output", &Outcome::y},
                                     {"input gradient", &Outcome::dx},
                                     {"weight gradient", &Outcome::gradients}}) {
      const Doubles& a = got.*part;
      const Doubles& b = expected.*part;
      const double largest = std::accumulate(b.begin(), b.end(), 1.0, [](double most, double v) {
        return std::max(most, std::abs(v));
      });
      for (std::size_t i = 0; i < a.size(); ++i) {
        if (!detail::simd::is_finite(a[i] - b[i]) || std::abs(a[i] - b[i]) > tolerance * largest) {
          faults_ += std::string{law} + ", " + std::to_string(rows) + " rows of " +
                     std::to_string(inputs_) + ": " + name + " " + std::to_string(i) + " is " +
                     std::to_string(a[i]) + ", not " + std::to_string(b[i]) + "\n";
          break;
        }
      }
    }
  }

  std::span<const protocol::Tensor> tensors_;
  std::size_t inputs_;
  std::size_t outputs_;
  bool whole_batch_;
  double tolerance_;
  std::string faults_;
};

template <class T>
inline constexpr double rounding = std::is_same_v<T, float> ? 1e-4 : 1e-11;

/// Checks that both layouts, computing in `T`, agree with scalar code in double, for one row and
/// for many; and that `backward` agrees with finite differences. Returns a line for each failure.
template <class L, std::size_t Width, detail::simd::Real T = float>
std::string check_passes() {
  using Net = Seq<Input<Width>, L>;
  static_assert(sizeof(detail::Mistake<Net>) > 0);
  using enum protocol::Mode;
  using Plain = detail::kernel::AcrossFeatures<double, 1>;
  using Rows = detail::kernel::AcrossRows<T, detail::simd::native_lanes<T>>;
  using Features =
      detail::kernel::AcrossFeatures<T, detail::simd::native_lanes<T>, detail::kernel::tile_rows>;

  Laws laws{std::type_identity<detail::Graph<Net>>{}, rounding<T>};
  laws.differences("finite differences in training", run<Net, Plain, training>);
  laws.differences("finite differences in evaluation", run<Net, Plain, jacobian>);
  laws.agreement("training, lanes across rows", run<Net, Rows, training>,
                 run<Net, Plain, training>);
  laws.agreement("training, lanes across features", run<Net, Features, training>,
                 run<Net, Plain, training>);
  laws.agreement("inference, lanes across rows", run<Net, Rows, inference>,
                 run<Net, Plain, jacobian>);
  laws.independence("one row against many", run<Net, Features, inference>,
                    run<Net, Rows, inference>);
  return laws.faults();
}

/// A layer that only keeps its neighbours from being fused.
struct Copy : protocol::Layer {
  static constexpr void forward(auto /*context*/, auto x, auto y) {
    map(y, detail::kernel::same, x);
  }
  static void backward(auto context, auto /*x*/, auto dy, auto dx) { forward(context, dy, dx); }
};

/// Checks that the layer gives the same results whether or not it is fused with its neighbours.
template <class L, std::size_t Width, detail::simd::Real T = float>
std::string check_fusion() {
  using Before = std::conditional_t<detail::Elementwise<L>, Linear<Width, Width>, Tanh>;
  using After = std::conditional_t<detail::Elementwise<L>, Linear<Width, 2>, SiLU>;
  using Fused = Seq<Input<Width>, Before, L, After>;
  using Apart = Seq<Input<Width>, Before, Copy, L, Copy, After>;
  using Layout = detail::kernel::AcrossFeatures<T, detail::simd::native_lanes<T>>;

  Laws laws{std::type_identity<detail::Graph<Fused>>{}, rounding<T>};
  laws.agreement("fused against unfused", run<Fused, Layout, protocol::Mode::jacobian>,
                 run<Apart, Layout, protocol::Mode::jacobian>);
  return laws.faults();
}

/// Runs every check on the layer `L`, with rows of `Width` features. Returns a line for each
/// failure, so the result is empty if the layer conforms.
template <class L, std::size_t Width, detail::simd::Real T = float>
std::string conformance() {
  return check_passes<L, Width, T>() + check_fusion<L, Width, T>();
}

}  // namespace typenet::inline TYPENET_TARGET::testing
