// Linear layers and the elementwise activations, against PyTorch.

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/case.hpp"

using namespace typenet;
using reference::Case;
using reference::Targets;

TEMPLATE_TEST_CASE("A tiny net with BinaryCrossEntropy and Adam's defaults", "", float, double) {
  using Net = Seq<Linear<3, 4>, ReLU, Linear<4, 1>, Sigmoid>;
  Case<Net, TestType, Targets::shares, "0.weight", "0.bias", "2.weight", "2.bias"> check("tiny");
  Trainer trainer{check.model, BinaryCrossEntropy{}, Adam{}};
  check.inference_and_training(trainer);
  check.check_all_read();
}

TEMPLATE_TEST_CASE("Smooth activations with MSE and Nesterov momentum", "", float, double) {
  using Net = Seq<Linear<5, 17>, Tanh, Linear<17, 9>, GELU, Linear<9, 7>, GELUTanh, SiLU,
                  Linear<7, 3>, Softplus>;
  Case<Net, TestType, Targets::reals, "0.weight", "0.bias", "2.weight", "2.bias", "4.weight",
       "4.bias", "7.weight", "7.bias">
      check("smooth");
  Trainer trainer{check.model, MSE{},
                  SGD{.lr = 0.05, .momentum = 0.9, .weight_decay = 0.01, .nesterov = true}};
  check.inference_and_training(trainer);
  check.clipping(trainer);
  check.lerp();
  check.check_all_read();
}

TEMPLATE_TEST_CASE("Piecewise activations with MAE and plain SGD", "", float, double) {
  using Net = Seq<Input<6>, LeakyReLU<0.2>, Linear<6, 11>, ELU<>, Linear<11, 8>, Clamp<-0.5, 1>,
                  LeakyReLU<>, Linear<8, 2>, ELU<0.5>, Identity>;
  Case<Net, TestType, Targets::reals, "2.weight", "2.bias", "4.weight", "4.bias", "7.weight",
       "7.bias">
      check("kinked");
  Trainer trainer{check.model, MAE{}, SGD{.lr = 0.1}};
  check.strided_rows(trainer);
  check.inference_and_training(trainer);
  check.check_all_read();
}

TEMPLATE_TEST_CASE("A wide classifier with Softmax, labels and AdamW", "", float, double) {
  using Net = Seq<Linear<131, 70>, ReLU, Linear<70, 97>, Tanh, Linear<97, 10>, Softmax>;
  Case<Net, TestType, Targets::labels, "0.weight", "0.bias", "2.weight", "2.bias", "4.weight",
       "4.bias">
      check("wide");
  Trainer trainer{check.model, CrossEntropy{}, AdamW{.lr = 0.01, .eps = 1e-4}};
  check.inference_and_training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}
