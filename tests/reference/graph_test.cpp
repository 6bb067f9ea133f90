// Random networks against PyTorch. Written by compare_random.py.

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/case.hpp"

using namespace typenet;
using reference::Case;
using reference::Targets;

TEST_CASE("graph_3") {
  using Net = Seq<Named<"n1.in", Input<5, 5, 2, 1>>, Reshape<5, 1, 10>, Permute<-3, -1, -2>,
                  Sum<Seq<>, Identity, Parameter<5, 10, 1>>>;
  Case<Net, float, Targets::reals, "3.2.value"> check("graph_3");
  check.predictions();
  Trainer trainer{check.model, MSE{},
                  SGD{.lr = 0.01, .momentum = 0, .weight_decay = 0, .nesterov = false}};
  check.training(trainer);
  check.fit(trainer);
  check.check_all_read();
}

TEST_CASE("graph_18") {
  using Net = Seq<
      Input<5>, Linear<5, 32>, Keep<"a">,
      Combine<dsl::in<0> * dsl::in<1>, Seq<From<"a">, Named<"n1", Slice<14, 32>>>, Linear<32, 18>>,
      ELU<>, Named<"", Seq<Named<"n2", Keep<"d">>>>, Named<"n3.in", Softplus>,
      Concat<From<"a">,
             Seq<From<"d">, Frozen<Concat<Linear<18, 3>, Seq<From<"d">, Linear<18, 33>, Sigmoid>>>,
                 Keep<"a">>>,
      Linear<68, 3, NoBias>>;
  Case<Net, double, Targets::bits, "1.weight", "1.bias", "3.1.weight", "3.1.bias", "7.1.1.0.weight",
       "7.1.1.0.bias", "7.1.1.1.1.weight", "7.1.1.1.1.bias", "8.weight">
      check("graph_18");
  check.predictions();
  Trainer trainer{check.model, BinaryCrossEntropy{},
                  SGD{.lr = 0.05, .momentum = 0.5, .weight_decay = 0.125, .nesterov = false}};
  check.training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}

TEST_CASE("graph_69") {
  using Net =
      Seq<Input<17, 5>, Keep<"c">, ConcatAlong<0, Identity, Named<"n1.in", ReduceSum<-2>>>,
          LeakyReLU<>, Slice<1, 12, -2>, Clamp<-0.5, 1>, Named<"", Seq<Named<"n2", Linear<5, 3>>>>>;
  Case<Net, double, Targets::reals, "n2.weight", "n2.bias"> check("graph_69");
  check.predictions();
  check.jacobian();
  Trainer trainer{check.model, Loss<log1p(square(dsl::y - dsl::t))>{},
                  RMSprop{.lr = 0.01, .alpha = 0.9, .eps = 1e-05}};
  check.training(trainer);
  check.outside_loss(trainer);
  check.clipping(trainer);
  check.check_all_read();
}

TEST_CASE("graph_150") {
  using Net =
      Seq<Inputs<Port<"a", 4, 5, 5>, Port<"b", 7, 3>>, Named<"n5.in", Reshape<1, 121>>,
          Named<"n6.in",
                Frozen<Seq<Named<"", Seq<Named<"n2", Linear<121, 8>>>>,
                           Combine<tanh(dsl::in<0> + dsl::in<1>), Named<"n1.in", Identity>, Seq<>>,
                           Keep<"d">, ReduceMax<1>, Softplus, ReLU, Keep<"d">>>>,
          Combine<max(dsl::in<0>, dsl::in<1>), Seq<>,
                  Named<"n4", Seq<Named<"n3", From<"b">>, Reshape<1, 21>, Keep<"b">, ReduceL2<1>>>>,
          Reshape<1>, Linear<1, 3>, LogSoftmax>;
  Case<Net, double, Targets::labels, "n6.in.n2.weight", "n6.in.n2.bias", "5.weight", "5.bias">
      check("graph_150");
  check.predictions();
  check.ports<100, 21>();
  Trainer trainer{check.model, CrossEntropy{},
                  SGD{.lr = 0.05, .momentum = 0.9, .weight_decay = 0.125, .nesterov = true}};
  check.training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}

TEST_CASE("graph_205") {
  using Net = Seq<
      Input<2, 16>, Keep<"c">,
      Frozen<Seq<BatchNorm<2>, Keep<"b">,
                 Combine<sigmoid(dsl::in<0>) * dsl::in<1> + (1 - sigmoid(dsl::in<0>)) * dsl::in<2>,
                         Linear<16, 3>, Seq<ReduceMean<0>, ReduceMax<>>, Slice<8, 11>>>>,
      PReLU<>, Flatten>;
  Case<Net, double, Targets::distributions, "2.0.weight", "2.0.bias", "2.0.running_mean",
       "2.0.running_var", "2.0.num_batches_tracked", "2.2.0.weight", "2.2.0.bias", "3.weight">
      check("graph_205");
  check.predictions();
  Trainer trainer{check.model, CrossEntropy{}, RMSprop{.lr = 0.002, .alpha = 0.99, .eps = 0.001}};
  check.training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}

TEST_CASE("graph_271") {
  using Net =
      Seq<Input<65>, RMSNorm<65, 1e-6>, BatchNorm<65, 0.01, 0.4>, ConcatAlong<0, Seq<>, ArgMax<0>>,
          Keep<"c">, Softplus, Keep<"last">, Named<"n1.in", Outputs<"last", "c">>>;
  Case<Net, double, Targets::reals, "1.weight", "2.weight", "2.bias", "2.running_mean",
       "2.running_var", "2.num_batches_tracked">
      check("graph_271");
  check.predictions();
  check.jacobian();
  Trainer trainer{check.model, MAE{}, RMSprop{.lr = 0.01, .alpha = 0.99, .eps = 0.001}};
  check.training(trainer);
  check.outside_loss(trainer);
  check.check_all_read();
}

TEST_CASE("graph_342") {
  using Net = Seq<Input<17, 16>, Named<"n2.in", LayerNorm<16, 0.01>>, SiLU,
                  ConcatAlong<0, Named<"", Seq<Named<"n1", Concat<Identity, LeakyReLU<0.25>>>>>,
                              Seq<Slice<5, 14, 0>, Linear<16, 32>>>>;
  Case<Net, double, Targets::bits, "n2.in.weight", "n2.in.bias", "3.1.1.weight", "3.1.1.bias">
      check("graph_342");
  check.predictions();
  check.jacobian();
  Trainer trainer{check.model, BinaryCrossEntropy{},
                  SGD{.lr = 0.01, .momentum = 0.9, .weight_decay = 0.125, .nesterov = true}};
  check.training(trainer);
  check.check_all_read();
}
