// The layers that are y = W x + b in inference, and the one map that several of them make.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <typenet/layer/batch_norm.hpp>
#include <typenet/layer/linear.hpp>
#include <typenet/layer/scaling.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// y = weight x + bias, in double. It starts as the identity, and layers are added after it.
class Affine {
 public:
  explicit Affine(std::size_t inputs) : weight_(inputs, 1), bias_(inputs) {}

  /// Each overload takes the layer's tensors, each in row-major order.
  using Tensors = std::vector<std::vector<double>>;

  template <std::size_t In, std::size_t Out, class Bias>
  void then(Linear<In, Out, Bias> layer, const Tensors& tensors, bool /*set*/) {
    multiply(tensors[0], layer.biased ? tensors[1] : std::vector<double>(Out));
  }

  template <FitsInputs L>
  void then(L /*layer*/, const Tensors& tensors, bool set) {
    for (std::size_t i = 0; i < bias_.size(); ++i) {
      const double unit = L::unit(tensors[0][i], tensors[1][i], set);
      normalise(i, tensors[0][i], unit == 0 ? 1 : unit);
    }
  }

  template <std::size_t N>
  void then(Rescale<N> /*layer*/, const Tensors& tensors, bool /*set*/) {
    for (std::size_t i = 0; i < N; ++i) rescale(i, tensors[0][i], tensors[1][i]);
  }

  template <std::size_t N, Number Eps, Number Momentum>
  void then(BatchNorm<N, Eps, Momentum> /*layer*/, const Tensors& tensors, bool /*set*/) {
    for (std::size_t i = 0; i < N; ++i) {
      normalise(i, tensors[2][i], std::sqrt(tensors[3][i] + Eps.value));
      rescale(i, tensors[0][i], tensors[1][i]);
    }
  }

  /// Row-major; until a `Linear` is added, only the diagonal.
  [[nodiscard]] const std::vector<double>& weight() const { return weight_; }
  [[nodiscard]] const std::vector<double>& bias() const { return bias_; }

  /// The largest offset that was taken from an input before anything else was done to it, in units
  /// of what remained. The layers subtract it exactly, but this map rounds before it subtracts.
  [[nodiscard]] double cancelled() const { return cancelled_; }

 private:
  void normalise(std::size_t row, double origin, double unit) {
    note_offset(row);
    bias_[row] -= origin;
    scale_row(row, 1 / unit);
    note_offset(row);
  }

  void rescale(std::size_t row, double scale, double shift) {
    note_offset(row);
    scale_row(row, scale);
    bias_[row] += shift;
  }

  void multiply(const std::vector<double>& matrix, std::vector<double> bias) {
    const std::size_t inner = bias_.size();
    const std::size_t inputs = dense_ ? columns() : inner;
    std::vector<double> product(bias.size() * inputs);
    for (std::size_t k = 0; k < inner; ++k) note_offset(k);
    for (std::size_t row = 0; row < bias.size(); ++row) {
      for (std::size_t k = 0; k < inner; ++k) {
        const double factor = matrix[row * inner + k];
        double* const to = &product[row * inputs + (dense_ ? 0 : k)];
        for (std::size_t i = 0, n = columns(); i < n; ++i) to[i] += factor * weight_[k * n + i];
        bias[row] += factor * bias_[k];
      }
    }
    weight_ = std::move(product);
    bias_ = std::move(bias);
    dense_ = true;
  }

  void scale_row(std::size_t row, double factor) {
    for (std::size_t i = 0, n = columns(); i < n; ++i) weight_[row * n + i] *= factor;
    bias_[row] *= factor;
  }

  /// After a `Linear` the layers have rounded too, so nothing more is lost.
  void note_offset(std::size_t row) {
    if (!dense_) cancelled_ = std::max(cancelled_, std::abs(bias_[row]));
  }

  [[nodiscard]] std::size_t columns() const { return weight_.size() / bias_.size(); }

  std::vector<double> weight_;
  std::vector<double> bias_;
  bool dense_ = false;
  double cancelled_ = 0;
};

/// Only these very types: one that is derived from them may compute something else.
template <class L>
inline constexpr bool is_affine = false;
template <std::size_t In, std::size_t Out, class Bias>
inline constexpr bool is_affine<Linear<In, Out, Bias>> = true;
template <std::size_t N, Number Eps>
inline constexpr bool is_affine<Standardize<N, Eps>> = true;
template <std::size_t N>
inline constexpr bool is_affine<MinMax<N>> = true;
template <std::size_t N>
inline constexpr bool is_affine<Rescale<N>> = true;
template <std::size_t N, Number Eps, Number Momentum>
inline constexpr bool is_affine<BatchNorm<N, Eps, Momentum>> = true;

}  // namespace typenet::inline TYPENET_TARGET::detail
