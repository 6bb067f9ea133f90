#include "networks.hpp"

#include <concepts>

#include <typenet/typenet.hpp>

using namespace typenet;

#ifdef EXPECTED_TARGET
static_assert(instruction_set == EXPECTED_TARGET);
#endif

namespace subject {
namespace {

template <class Net, class L, class Optimizer, Literal... Names>
class Trained final : public Network {
  using M = Model<Net>;

 public:
  Trained(const Start& start, Optimizer optimizer) : trainer_{model_, L{}, optimizer} {
    (model_.template set<Names>(start(Names.text, model_.template get<Names>().size())), ...);
  }

  [[nodiscard]] Floats one_row(const Floats& row) const override { return copied(model_(row)); }

  [[nodiscard]] Floats predict(const Floats& inputs) const override {
    Floats outputs(inputs.size() / M::inputs * M::outputs);
    model_.predict(inputs, outputs);
    return outputs;
  }

  [[nodiscard]] Floats jacobian(const Floats& row) const override {
    Floats slopes(M::outputs * M::inputs);
    model_.jacobian(row, slopes);
    return slopes;
  }

  [[nodiscard]] std::map<std::string, Floats> tensors() const override {
    return {{Names.text, copied(model_.template get<Names>())}...};
  }

  float step(const Batch& batch) override {
    if constexpr (std::same_as<L, CrossEntropy>) {
      if (!batch.labels.empty()) return trainer_.step(batch.inputs, batch.labels);
    }
    return trainer_.step(batch.inputs, batch.targets);
  }

 private:
  static Floats copied(const auto& view) {
    Floats result(view.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = static_cast<float>(view[i]);
    return result;
  }

  M model_;
  Trainer<M, L, Optimizer> trainer_;
};

}  // namespace

std::unique_ptr<Network> smooth(const Start& start) {
  using Net = Seq<Linear<5, 17>, Tanh, Linear<17, 9>, GELU, Linear<9, 7>, GELUTanh, SiLU,
                  Linear<7, 3>, Softplus>;
  return std::make_unique<Trained<Net, MSE, SGD, "0.weight", "0.bias", "2.weight", "2.bias",
                                  "4.weight", "4.bias", "7.weight", "7.bias">>(
      start, SGD{.lr = 0.05, .momentum = 0.9, .weight_decay = 0.01, .nesterov = true});
}

std::unique_ptr<Network> wide_norms(const Start& start) {
  using Net = Seq<LayerNorm<77, 1e-3>, Linear<77, 69>, RMSNorm<69, 1e-2>, LogSoftmax>;
  using Relative = Loss<dsl::square((dsl::y - dsl::t) / (dsl::abs(dsl::t) + 0.5))>;
  return std::make_unique<
      Trained<Net, Relative, RMSprop, "0.weight", "0.bias", "1.weight", "1.bias", "2.weight">>(
      start, RMSprop{.lr = 0.002, .alpha = 0.9, .eps = 1e-3});
}

std::unique_ptr<Network> batch_norm(const Start& start) {
  using Net = Seq<Linear<7, 19, NoBias>, BatchNorm<19>, ReLU, Linear<19, 67>, Tanh,
                  BatchNorm<67, 1e-3, 0.3>, Linear<67, 5>, LogSoftmax>;
  return std::make_unique<
      Trained<Net, CrossEntropy, SGD, "0.weight", "1.weight", "1.bias", "1.running_mean",
              "1.running_var", "1.num_batches_tracked", "3.weight", "3.bias", "5.weight", "5.bias",
              "5.running_mean", "5.running_var", "5.num_batches_tracked", "6.weight", "6.bias">>(
      start, SGD{.lr = 0.05, .momentum = 0.8});
}

#ifndef WITHOUT_WIDE
std::unique_ptr<Network> wide(const Start& start) {
  using Net = Seq<Linear<131, 70>, ReLU, Linear<70, 97>, Tanh, Linear<97, 10>, Softmax>;
  return std::make_unique<Trained<Net, CrossEntropy, AdamW, "0.weight", "0.bias", "2.weight",
                                  "2.bias", "4.weight", "4.bias">>(start,
                                                                   AdamW{.lr = 0.01, .eps = 1e-4});
}
#endif

}  // namespace subject
