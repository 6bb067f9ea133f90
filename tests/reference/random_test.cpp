// Random networks against PyTorch. Written by compare_random.py.

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/case.hpp"

using namespace typenet;
using reference::Case;
using reference::Targets;

TEST_CASE("random_25") {
  using Net = Seq<Input<80>, ReLU, MinMax<80>, LeakyReLU<0.25>, Linear<80, 49>, ReLU, Rescale<49>,
                  Sigmoid, Linear<49, 15>>;
  Case<Net, float, Targets::distributions, "2.min", "2.max", "4.weight", "4.bias", "6.scale",
       "6.shift", "8.weight", "8.bias">
      check("random_25");
  check.predictions();
  check.jacobian();
  Trainer trainer{check.model, CrossEntropy{}, RMSprop{.lr = 0.01, .alpha = 0.9, .eps = 0.001}};
  check.training(trainer);
  check.fit(trainer);
  check.check_all_read();
}

TEST_CASE("random_31") {
  using Net = Seq<Named<"n1", Standardize<17>>, MinMax<17>, Linear<17, 257>, Step>;
  Case<Net, double, Targets::bits, "n1.mean", "n1.std", "1.min", "1.max", "2.weight", "2.bias">
      check("random_31");
  check.predictions();
  Trainer trainer{
      check.model, HebbRule{},
      AdamW{.lr = 0.002, .beta1 = 0.5, .beta2 = 0.9, .eps = 1e-08, .weight_decay = 0.125}};
  check.training(trainer);
  check.check_all_read();
}

TEST_CASE("random_33") {
  using Net =
      Seq<Residual<Seq<Linear<3, 64>, BatchNorm<64>, Identity>, Slice<42, 45>>,
          Named<"n2.in", Gated<Softplus, Seq<Linear<3, 523>, Named<"", Seq<Named<"n1", ReLU>>>,
                                             Linear<523, 3>>>>>;
  Case<Net, float, Targets::reals, "0.0.0.weight", "0.0.0.bias", "0.0.1.weight", "0.0.1.bias",
       "0.0.1.running_mean", "0.0.1.running_var", "0.0.1.num_batches_tracked", "n2.in.1.0.weight",
       "n2.in.1.0.bias", "n2.in.1.2.weight", "n2.in.1.2.bias">
      check("random_33");
  check.predictions();
  Trainer trainer{
      check.model, Huber{},
      Adam{.lr = 0.002, .beta1 = 0.5, .beta2 = 0.9, .eps = 0.001, .weight_decay = 0.125}};
  check.training(trainer);
  check.check_all_read();
}

TEST_CASE("random_36") {
  using Net = Seq<Linear<257, 2>, GELUTanh, Linear<2, 49>, SwiGLU<49, 1>, Standardize<49>,
                  Activation<sin(dsl::x) + log1p(square(dsl::x))>, Linear<49, 47>>;
  Case<Net, BFloat16, Targets::bits, "0.weight", "0.bias", "2.weight", "2.bias",
       "3.gate_proj.weight", "3.up_proj.weight", "3.down_proj.weight", "4.mean", "4.std",
       "6.weight", "6.bias">
      check("random_36");
  check.predictions();
  check.jacobian();
  check.check_all_read();
}

TEST_CASE("random_38") {
  using Net = Seq<
      LayerNorm<15>,
      Gated<Named<"n3", Seq<Named<"n1", Linear<15, 80>>,
                            Activation<dsl::x * tanh(softplus(dsl::x))>, Standardize<80, 0.125>>>,
            Named<"n4", Seq<Named<"n2", Activation<sin(dsl::x) + log1p(square(dsl::x))>>,
                            RMSNorm<15, 1e-6>, Activation<sin(dsl::x) + log1p(square(dsl::x))>,
                            Linear<15, 80>>>>,
      Activation<dsl::x * tanh(softplus(dsl::x))>>;
  Case<Net, double, Targets::reals, "0.weight", "0.bias", "1.n3.n1.weight", "1.n3.n1.bias",
       "1.n3.2.mean", "1.n3.2.std", "1.n4.1.weight", "1.n4.3.weight", "1.n4.3.bias">
      check("random_38");
  check.predictions();
  Trainer trainer{check.model, MSE{},
                  SGD{.lr = 0.01, .momentum = 0.5, .weight_decay = 0.125, .nesterov = true}};
  check.training(trainer);
  check.fit(trainer);
  check.outside_loss(trainer);
  check.clipping(trainer);
  check.calibrate();
  check.check_all_read();
}

TEST_CASE("random_43") {
  using Net = Seq<Input<17>, Identity, Named<"", Seq<Named<"n1", LayerNorm<17, 0.01>>>>, Identity,
                  Named<"", Seq<Named<"n2", RMSNorm<17, 1e-6>>>>, ReLU, Linear<17, 523, NoBias>,
                  LeakyReLU<>>;
  Case<Net, float, Targets::reals, "n1.weight", "n1.bias", "n2.weight", "6.weight"> check(
      "random_43");
  check.predictions();
  Trainer trainer{check.model, Huber{.delta = 0.25},
                  SGD{.lr = 0.05, .momentum = 0.9, .weight_decay = 0.125, .nesterov = false}};
  check.strided_rows(trainer);
  check.training(trainer);
  check.outside_loss(trainer);
  check.clipping(trainer);
  check.check_all_read();
}

TEST_CASE("random_58") {
  using Net =
      Seq<Named<"n2.in", Gated<BatchNorm<64>, Named<"n1.in", ReLU>>>,
          Named<"", Seq<Named<"n3", Residual<Linear<64, 67, NoBias>, Softplus, Linear<67, 64>>>>>,
          Identity, Linear<64, 127>, GELU, Linear<127, 9>>;
  Case<Net, float, Targets::bits, "n2.in.0.weight", "n2.in.0.bias", "n2.in.0.running_mean",
       "n2.in.0.running_var", "n2.in.0.num_batches_tracked", "n3.0.weight", "n3.2.weight",
       "n3.2.bias", "3.weight", "3.bias", "5.weight", "5.bias">
      check("random_58");
  check.predictions();
  check.jacobian();
  Trainer trainer{check.model, BinaryCrossEntropy{},
                  SGD{.lr = 0.05, .momentum = 0.5, .weight_decay = 0, .nesterov = false}};
  check.training(trainer);
  check.fit(trainer);
  check.outside_loss(trainer);
  check.clipping(trainer);
  check.check_all_read();
}

TEST_CASE("random_76") {
  using Net = Seq<Standardize<1>, Linear<1, 8>, Step>;
  Case<Net, float, Targets::bits, "0.mean", "0.std", "1.weight", "1.bias"> check("random_76");
  check.predictions();
  Trainer trainer{check.model, PerceptronRule{}, RMSprop{.lr = 0.01, .alpha = 0.9, .eps = 1e-08}};
  check.training(trainer);
  check.clipping(trainer);
  check.check_all_read();
}
