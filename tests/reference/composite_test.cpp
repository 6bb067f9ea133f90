// Layers made of other layers, against PyTorch.

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/case.hpp"

using namespace typenet;
using reference::Case;
using reference::Targets;

TEMPLATE_TEST_CASE("Residual blocks and SwiGLU with CrossEntropy on logits", "", float, double) {
  using Net = Seq<Linear<9, 21>, Residual<LayerNorm<21>, Linear<21, 21>, Sigmoid>,
                  Residual<RMSNorm<21, 1e-6>, SwiGLU<21, 13>>, Linear<21, 4>>;
  Case<Net, TestType, Targets::labels, "0.weight", "0.bias", "1.0.weight", "1.0.bias", "1.1.weight",
       "1.1.bias", "2.0.weight", "2.1.gate_proj.weight", "2.1.up_proj.weight",
       "2.1.down_proj.weight", "3.weight", "3.bias">
      check("residual");
  Trainer trainer{check.model, CrossEntropy{}, RMSprop{.eps = 1e-4}};
  check.inference_and_training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}

namespace {
struct Gate : Gated<Seq<Linear<9, 6>, Softmax>, Slice<3, 9>> {};
struct GatedNet : Seq<Named<"body.fc", Linear<4, 13>>, Slice<2, 11>, Named<"gate", Gate>,
                      Named<"", Seq<Named<"head", Linear<6, 3>>>>> {};
}  // namespace

TEMPLATE_TEST_CASE("Gated, Slice and Named with Huber and Adam's weight decay", "", float, double) {
  Case<GatedNet, TestType, Targets::reals, "body.fc.weight", "body.fc.bias", "gate.0.0.weight",
       "gate.0.0.bias", "head.weight", "head.bias">
      check("gated");
  Trainer trainer{check.model, Huber{.delta = 0.75},
                  Adam{.lr = 0.02, .beta1 = 0.8, .beta2 = 0.95, .eps = 1e-6, .weight_decay = 0.1}};
  check.inference_and_training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}
