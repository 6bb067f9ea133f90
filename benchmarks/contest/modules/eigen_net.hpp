// A network on Eigen's fixed-size matrices, with its training step written out.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

// The matrices are members of objects on the heap, so their size needs no limit.
#define EIGEN_STACK_ALLOCATION_LIMIT (1 << 26)
#include <Eigen/Core>

#include "../contestant.hpp"

namespace bench::eigen {

/// Eigen insists on one storage order for a vector.
template <int Rows, int Columns, int Order = Eigen::ColMajor>
using Matrix =
    Eigen::Matrix<float, Rows, Columns,
                  Columns == 1 ? Eigen::ColMajor : (Rows == 1 ? Eigen::RowMajor : Order)>;

template <Function F>
void activate(auto&& y) {
  if constexpr (F == Function::relu) y = y.max(0.F);
  if constexpr (F == Function::tanh) y = y.tanh();
  if constexpr (F == Function::sigmoid) y = y.logistic();
  if constexpr (F == Function::elu) y = y.max(0.F) + (y.min(0.F).exp() - 1.F);
}

template <Function F>
void apply_slope(auto&& dy, const auto& y) {
  if constexpr (F == Function::relu) dy = (y > 0.F).select(dy, 0.F);
  if constexpr (F == Function::tanh) dy *= 1.F - y.square();
  if constexpr (F == Function::sigmoid) dy *= y * (1.F - y);
  if constexpr (F == Function::elu) dy *= y.min(0.F) + 1.F;
}

/// Adam's step size and epsilon, with the corrections for bias folded in.
struct Rates {
  float step, floor;
};

template <class M>
struct Parameter {
  M value, gradient, mean, variance;

  void start(const float* row_major) {
    value = Eigen::Map<const Matrix<M::RowsAtCompileTime, M::ColsAtCompileTime, Eigen::RowMajor>>(
        row_major);
    mean.setZero();
    variance.setZero();
  }

  /// In stretches, so that the three passes find their numbers in the first cache.
  void update(Rates rates) {
    constexpr int size = M::SizeAtCompileTime;
    constexpr int stretch = 256;
    for (int at = 0; at + stretch <= size; at += stretch) update<stretch>(at, rates);
    if constexpr (size % stretch != 0) update<size % stretch>(size - size % stretch, rates);
  }

 private:
  template <int Count>
  void update(int at, Rates rates) {
    const auto part = [at](M& all) {
      return Eigen::Map<Eigen::Array<float, Count, 1>>(all.data() + at);
    };
    constexpr auto keep1 = static_cast<float>(beta1);
    constexpr auto keep2 = static_cast<float>(beta2);
    part(mean) = keep1 * part(mean) + (1 - keep1) * part(gradient);
    part(variance) = keep2 * part(variance) + (1 - keep2) * part(gradient).square();
    part(value) -= rates.step * part(mean) / (part(variance).sqrt() + rates.floor);
  }
};

/// How a network is laid out. A block of activations has a column for each row of data, so with
/// `Eigen::RowMajor` the rows of data lie across the lanes.
struct Layout {
  int block;
  int activations = Eigen::ColMajor;
  int weights = Eigen::ColMajor;
};

/// Layer I and those after it. `Product` has `add(c, a, b)` for c += a b, and `set` for c = a b.
template <Shape S, Layout L, class Product, std::size_t I = 0>
struct Layers {
  static constexpr int in = static_cast<int>(S.widths[I]);
  static constexpr int out = static_cast<int>(S.widths[I + 1]);
  static constexpr bool last = I + 1 == S.layers;
  struct End {};

  Parameter<Matrix<out, in, L.weights>> weight;
  Parameter<Matrix<out, 1>> bias;
  Matrix<out, L.block, L.activations> y, dy;
  std::conditional_t<last, End, Layers<S, L, Product, I + 1>> next;

  void start(const Problem& problem) {
    weight.start(problem.layers[I].weight.data());
    bias.start(problem.layers[I].bias.data());
    if constexpr (!last) next.start(problem);
  }

  EIGEN_ALWAYS_INLINE const auto& forward(const auto& x) {
    if constexpr (decltype(y)::IsRowMajor) {
      for (int i = 0; i < out; ++i) y.row(i).setConstant(bias.value[i]);
    } else {
      for (int i = 0; i < L.block; ++i) y.col(i) = bias.value;
    }
    Product::add(y, weight.value, x);
    activate<S.after(I)>(y.array());
    if constexpr (last) {
      return y;
    } else {
      return next.forward(y);
    }
  }

  /// Follows `forward`. Updates the parameters and returns the loss.
  float learn(const auto& x, auto& dx, const auto& targets, Rates rates) {
    float loss = 0;
    if constexpr (last) {
      dy = y - targets;
      loss = dy.squaredNorm() / (out * L.block);
      dy *= 2.F / (out * L.block);
    } else {
      loss = next.learn(y, dy, targets, rates);
    }
    apply_slope<S.after(I)>(dy.array(), y.array());
    if constexpr (I > 0) Product::set(dx, weight.value.transpose(), dy);
    Product::set(weight.gradient, dy, x.transpose());
    if constexpr (decltype(y)::IsRowMajor) {
      bias.gradient = dy.rowwise().sum();
    } else {
      bias.gradient = dy.col(0);
      for (int i = 1; i < L.block; ++i) bias.gradient += dy.col(i);
    }
    weight.update(rates);
    bias.update(rates);
    return loss;
  }
};

/// Its calls take `L.block` rows, row-major.
template <Shape S, Layout L, class Product>
class Network {
 public:
  explicit Network(const Problem& problem) { layers_.start(problem); }

  EIGEN_ALWAYS_INLINE void predict(const float* x, float* y) {
    Eigen::Map<Outputs>{y} = layers_.forward(arrange(x));
  }

  float step(const float* inputs, const float* targets) {
    decay1_ *= beta1;
    decay2_ *= beta2;
    const double root = std::sqrt(1 - decay2_);
    const Rates rates{static_cast<float>(learning_rate * root / (1 - decay1_)),
                      static_cast<float>(epsilon * root)};
    const auto& x = arrange(inputs);
    layers_.forward(x);
    return layers_.learn(x, x, Eigen::Map<const Outputs>{targets}, rates);
  }

 private:
  using Inputs = Matrix<static_cast<int>(S.inputs()), L.block>;
  using Outputs = Matrix<static_cast<int>(S.outputs()), L.block>;

  decltype(auto) arrange(const float* x) {
    if constexpr (L.activations == Eigen::RowMajor) {
      return transposed_ = Eigen::Map<const Inputs>{x};
    } else {
      return Eigen::Map<const Inputs>{x};
    }
  }

  Layers<S, L, Product> layers_;
  Matrix<static_cast<int>(S.inputs()), L.block, Eigen::RowMajor> transposed_;
  double decay1_ = 1, decay2_ = 1;
};

/// Eigen's matrix product, which packs its operands unless they are tiny.
struct Packed {
  static constexpr const char* name = "product";
  static void add(auto& c, const auto& a, const auto& b) { c.noalias() += a * b; }
  static void set(auto& c, const auto& a, const auto& b) { c.noalias() = a * b; }
};

struct Lazy {
  static constexpr const char* name = "lazyProduct";
  static void add(auto& c, const auto& a, const auto& b) { c += a.lazyProduct(b); }
  static void set(auto& c, const auto& a, const auto& b) { c = a.lazyProduct(b); }
};

}  // namespace bench::eigen
