// Threshold neurons, and the two rules that came before backpropagation.

#include <array>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

const std::vector<float> bits{0, 0, 0, 1, 1, 0, 1, 1};

Values truth_table(const auto& model) {
  std::array<float, 4> outputs{};
  model.predict(bits, outputs);
  return values(outputs);
}

// Height in cm and weight in kg; 1 is heavy.
const std::vector<std::array<double, 2>> people{{175, 71}, {160, 63}, {172, 69}, {162, 65},
                                                {170, 66}, {164, 67}, {168, 64}, {166, 69},
                                                {165, 62}, {168, 72}};
const Values heavy{0, 1, 0, 1, 0, 1, 0, 1, 0, 1};

void check_new_people(const auto& model) {
  CHECK(model.classify({168, 48}) == 0);
  CHECK(model.classify({162, 82}) == 1);
  CHECK(model.classify({175, 70}) == 0);
}

}  // namespace

TEST_CASE("Weights set by hand give AND, OR and NAND") {
  const auto gate = [](float weight, float bias) {
    Model<Perceptron<2>> neuron;
    neuron.set<"0.weight">({weight, weight});
    neuron.set<"0.bias">({bias});
    return truth_table(neuron);
  };
  CHECK(gate(1, -2) == Values{0, 0, 0, 1});
  CHECK(gate(1, -1) == Values{0, 1, 1, 1});
  CHECK(gate(-1, 1) == Values{1, 1, 1, 0});
}

TEST_CASE("By Hebb's rule a weight grows when its input and the output are active together") {
  Model<Perceptron<2>> neuron;
  neuron.initialize(init::Zeros{});
  Trainer trainer{neuron, HebbRule{}, SGD{.lr = 0.5}};
  const auto weights = [&] { return values(neuron.get<"0.weight">(), neuron.get<"0.bias">()); };
  using Floats = std::vector<float>;

  CHECK(trainer.step(Floats{1, 0}, Floats{1}) == 0);
  CHECK(weights() == Values{0.5, 0, 0.5});
  CHECK(trainer.step(Floats{1, 1}, Floats{0}) == 1);
  CHECK(weights() == Values{0.5, 0, 0.5});
  CHECK(trainer.step(bits, Floats{0, 1, 0, 1}) == 0.5);  // the mean over four rows
  CHECK(weights() == Values{0.625, 0.25, 0.75});
}

TEST_CASE("The perceptron tells heavy people from light ones after five epochs") {
  Model<Seq<MinMax<2>, Perceptron<2>>, double> model;
  model.initialize(init::Zeros{});
  Trainer trainer{model, PerceptronRule{}, SGD{.lr = 0.5}};
  const auto history = trainer.fit(people, heavy, {.epochs = 5, .batch_size = 1, .shuffle = false});

  CHECK_THAT(values(history.loss), Near({0.9, 0.4, 0.4, 0.2, 0}, 1e-12));
  CHECK_THAT(values(model.get<"1.0.weight">(), model.get<"1.0.bias">()),
             Near({-1.7, 0.65, 0.5}, 1e-12));
  check_new_people(model);
}

TEST_CASE("Logistic regression is that net with Sigmoid for Step") {
  Model<Seq<MinMax<2>, Linear<2, 1>, Sigmoid>, double> model;
  Trainer trainer{model, BinaryCrossEntropy{}, SGD{.lr = 2}};
  trainer.fit(people, heavy, {.epochs = 500});

  Values probabilities(people.size());
  model.predict(people, probabilities);
  CHECK_THAT(probabilities, Near(heavy, 0.25));
  check_new_people(model);
}

TEST_CASE("XOR takes two layers") {
  const std::vector<float> either{0, 1, 1, 0};
  SECTION("a perceptron never gets all four rows") {
    Model<Perceptron<2>> model;
    Trainer trainer{model, PerceptronRule{}, SGD{.lr = 0.1}};
    for (int epoch = 0; epoch < 100; ++epoch) {
      trainer.fit(bits, either, {.batch_size = 1});
      REQUIRE(trainer.loss(bits, either) >= 0.25);
    }
  }
  SECTION("OR and NAND, then AND") {
    Model<Seq<Linear<2, 2>, Step, Linear<2, 1>, Step>> model;
    model.set<"0.weight">({1, 1, -1, -1});
    model.set<"0.bias">({-1, 1});
    model.set<"2.weight">({1, 1});
    model.set<"2.bias">({-2});
    CHECK(truth_table(model) == values(either));
  }
  SECTION("a small smooth net learns it") {
    Model<Seq<Linear<2, 8>, Tanh, Linear<8, 1>, Sigmoid>> model{Seed{GENERATE(1U, 2U, 3U)}};
    Trainer trainer{model, BinaryCrossEntropy{}, Adam{.lr = 0.05}};
    trainer.fit(bits, either, {.epochs = 500});
    CHECK_THAT(truth_table(model), Near(values(either), 0.02));
  }
}
