// PyTorch's kernels without Python: inference mode into ready tensors; autograd and fused Adam.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/version.h>

#include "../contestant.hpp"

namespace bench {
namespace {

using Tensors = std::vector<at::Tensor>;

at::Tensor view(const float* values, std::size_t height, std::size_t width) {
  return at::from_blob(const_cast<float*>(values),
                       {static_cast<std::int64_t>(height), static_cast<std::int64_t>(width)});
}

Tensors blocks_of(const float* values, std::size_t block, std::size_t width) {
  return view(values, rows, width).split(static_cast<std::int64_t>(block));
}

/// Each layer's weight, as [inputs, outputs], then its bias.
Tensors parameters_of(const Problem& problem) {
  Tensors parameters;
  for (const auto& [weight, bias] : problem.layers) {
    const at::Tensor matrix = view(weight.data(), bias.size(), weight.size() / bias.size());
    parameters.push_back(matrix.t().clone(at::MemoryFormat::Contiguous));
    parameters.push_back(view(bias.data(), 1, bias.size())[0].clone());
  }
  return parameters;
}

void activate(Function function, at::Tensor& y) {
  if (function == Function::relu) y.relu_();
  if (function == Function::tanh) y.tanh_();
  if (function == Function::sigmoid) y.sigmoid_();
  if (function == Function::elu) at::elu_(y);
}

Entry inference(const Problem& problem, std::size_t block) {
  const c10::InferenceMode no_autograd;
  const Shape shape = problem.shape;
  Tensors hidden;
  for (std::size_t i = 1; i < shape.layers; ++i) {
    hidden.push_back(
        at::zeros({static_cast<std::int64_t>(block), static_cast<std::int64_t>(shape.widths[i])}));
  }
  return {block == 1 ? Mode::one_row : Mode::many_rows, "block of " + std::to_string(block),
          [=, parameters = parameters_of(problem), outputs = Tensors{},
           inputs = blocks_of(problem.inputs, block, shape.inputs())](float* results) mutable {
            const c10::InferenceMode guard;
            if (outputs.empty()) outputs = blocks_of(results, block, shape.outputs());
            for (std::size_t part = 0; part < inputs.size(); ++part) {
              for (std::size_t i = 0; i < shape.layers; ++i) {
                const at::Tensor& x = i == 0 ? inputs[part] : hidden[i - 1];
                at::Tensor& y = i + 1 == shape.layers ? outputs[part] : hidden[i];
                activate(shape.after(i),
                         at::addmm_out(y, parameters[2 * i + 1], x, parameters[2 * i]));
              }
            }
          }};
}

class Training {
 public:
  explicit Training(const Problem& problem)
      : shape_{problem.shape},
        inputs_{blocks_of(problem.inputs, batch, shape_.inputs())},
        targets_{blocks_of(problem.targets, batch, shape_.outputs())},
        parameters_{parameters_of(problem)},
        counts_(parameters_.size(), at::zeros({})) {
    for (const at::Tensor& parameter : parameters_) {
      means_.push_back(at::zeros_like(parameter));
      variances_.push_back(at::zeros_like(parameter));
      parameter.requires_grad_();
    }
  }

  void operator()(float* losses) const {
    for (std::size_t step = 0; step < steps; ++step) {
      at::Tensor y = inputs_[step];
      for (std::size_t i = 0; i < shape_.layers; ++i) {
        y = at::addmm(parameters_[2 * i + 1], y, parameters_[2 * i]);
        activate(shape_.after(i), y);
      }
      const at::Tensor loss = at::mse_loss(y, targets_[step]);
      Tensors gradients = torch::autograd::grad({loss}, parameters_);
      for (at::Tensor& gradient : gradients) gradient = gradient.contiguous();

      const at::NoGradGuard no_autograd;
      counts_[0].add_(1);
      at::_fused_adam_(parameters_, gradients, means_, variances_, {}, counts_, learning_rate,
                       beta1, beta2, 0, epsilon, false, false);
      losses[step] = loss.item<float>();
    }
  }

 private:
  Shape shape_;
  Tensors inputs_, targets_, parameters_, means_, variances_;
  Tensors counts_;  ///< One tensor, once for each parameter.
};

}  // namespace
}  // namespace bench

void enter(const bench::Problem& problem, bench::Contestant& contestant) {
  using namespace bench;
  at::set_num_threads(1);
  contestant = {"LibTorch " TORCH_VERSION,
                Role::peer,
                {inference(problem, 1),
                 inference(problem, 256),
                 inference(problem, rows),
                 {Mode::training, "fused Adam", Training{problem}}}};
}
