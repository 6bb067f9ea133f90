// Fits one table for compare.py.
//
// Reads the table's name, the seed, the epochs, the batch size and the rate; then the training
// inputs, their targets and the held-out inputs, each as a count and that many values. Writes the
// processor seconds that the fit took, and then a prediction for each held-out row.

#include <cstddef>
#include <ctime>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

template <std::size_t Inputs, class Output>
using Net =
    Seq<Standardize<Inputs>, Linear<Inputs, 32>, ReLU, Linear<32, 16>, ReLU, Linear<16, 1>, Output>;

template <class T>
T read() {
  T value{};
  if (!(std::cin >> value)) throw Error{"the input is not what compare.py writes"};
  return value;
}

std::vector<float> read_values() {
  std::vector<float> values(read<std::size_t>());
  for (float& value : values) value = read<float>();
  return values;
}

template <class Network>
void fit_table(auto loss) {
  const Seed seed = read<int>();
  const int epochs = read<int>();
  const int batch_size = read<int>();
  const auto lr = read<double>();
  const std::vector<float> inputs = read_values();
  const std::vector<float> targets = read_values();
  const std::vector<float> held_out = read_values();

  const std::clock_t start = std::clock();
  Model<Network> model;
  model.initialize(init::Xavier{}, seed);
  Trainer trainer{model, loss, Adam{.lr = lr}};
  trainer.fit(inputs, targets, {.epochs = epochs, .batch_size = batch_size, .seed = seed});
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  std::vector<float> predictions(held_out.size() / model.inputs);
  model.predict(held_out, predictions);
  std::cout << seconds << '\n';
  for (const float prediction : predictions) std::cout << prediction << '\n';
}

}  // namespace

int main() try {
  const auto table = read<std::string>();
  if (table == "diabetes") {
    fit_table<Net<10, Rescale<1>>>(Scaled{HalfMSE{}});
  } else if (table == "breast_cancer") {
    fit_table<Net<30, Sigmoid>>(BinaryCrossEntropy{});
  } else {
    throw Error{"there is no network for the table " + table};
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
