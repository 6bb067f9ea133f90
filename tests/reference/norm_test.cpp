// The normalising and scaling layers, against PyTorch.

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/case.hpp"

using namespace typenet;
using reference::Case;
using reference::Targets;

namespace mine {
using namespace typenet::dsl;
struct Mish : Activation<x * tanh(softplus(x))> {};
struct Relative : Loss<square((y - t) / (abs(t) + 0.5))> {};
}  // namespace mine

TEMPLATE_TEST_CASE("BatchNorm with LogSoftmax, probabilities and momentum", "", float, double) {
  using Net = Seq<Linear<7, 19, NoBias>, BatchNorm<19>, ReLU, Linear<19, 67>, Tanh,
                  BatchNorm<67, 1e-3, 0.3>, Linear<67, 5>, LogSoftmax>;
  Case<Net, TestType, Targets::distributions, "0.weight", "1.weight", "1.bias", "1.running_mean",
       "1.running_var", "1.num_batches_tracked", "3.weight", "3.bias", "5.weight", "5.bias",
       "5.running_mean", "5.running_var", "5.num_batches_tracked", "6.weight", "6.bias">
      check("batch_norm");
  Trainer trainer{check.model, CrossEntropy{}, SGD{.lr = 0.05, .momentum = 0.8}};
  check.inference_and_training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}

TEMPLATE_TEST_CASE("BatchNorm first, with BinaryCrossEntropy on logits", "", float, double) {
  using Net = Seq<BatchNorm<4>, Rescale<4>, Linear<4, 3>>;
  Case<Net, TestType, Targets::shares, "0.weight", "0.bias", "0.running_mean", "0.running_var",
       "0.num_batches_tracked", "1.scale", "1.shift", "2.weight", "2.bias">
      check("logits");
  Trainer trainer{check.model, BinaryCrossEntropy{}, AdamW{.lr = 0.05, .weight_decay = 0.2}};
  check.inference_and_training(trainer);
  check.check_all_read();
}

TEMPLATE_TEST_CASE("Wide row norms with a user's loss and RMSprop", "", float, double) {
  using Net = Seq<LayerNorm<77, 1e-3>, Linear<77, 69>, RMSNorm<69, 1e-2>, LogSoftmax>;
  Case<Net, TestType, Targets::reals, "0.weight", "0.bias", "1.weight", "1.bias", "2.weight"> check(
      "wide_norms");
  Trainer trainer{check.model, mine::Relative{}, RMSprop{.lr = 0.002, .alpha = 0.9, .eps = 1e-3}};
  check.strided_rows(trainer);
  check.inference_and_training(trainer);
  check.check_all_read();
}

TEMPLATE_TEST_CASE("Scaling layers with a user's activation and a Scaled loss", "", float, double) {
  using Net =
      Seq<Standardize<5, 0.01>, Linear<5, 18>, mine::Mish, MinMax<18>, Linear<18, 3>, Rescale<3>>;
  Case<Net, TestType, Targets::reals, "0.mean", "0.std", "1.weight", "1.bias", "3.min", "3.max",
       "4.weight", "4.bias", "5.scale", "5.shift">
      check("scaled");
  Trainer trainer{check.model, Scaled{HalfMSE{}}, SGD{.lr = 0.02}};
  check.inference_and_training(trainer);
  check.lerp();
  check.calibrate();
  check.check_all_read();
}
