// Trains a classifier of clothes on one core. Usage: fashion_mnist [folder of the .gz files]

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include <typenet/typenet.hpp>

#include "data.hpp"

using namespace typenet;

namespace {

using Net = Seq<Linear<pixels, 128>, ReLU, Linear<128, 64>, ReLU, Linear<64, classes>, Softmax>;

constexpr int epochs = 12;

Data load(const char* folder) {
  try {
    Data data = read_fashion_mnist(folder);
    std::printf("Data:       Fashion-MNIST, from %s\n", folder);
    return data;
  } catch (const std::runtime_error& error) {
    std::printf("Data:       generated, for want of Fashion-MNIST (%s)\n", error.what());
    return generate_data();
  }
}

double seconds_for(auto action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double count_right(const AnyModel auto& model, const Data& data) {
  double right = 0;
  for (std::size_t i = 0; i < data.test.images.size(); ++i) {
    right +=
        static_cast<int>(model.classify(data.test.images[i])) == data.test.labels.at(i) ? 1 : 0;
  }
  return right;
}

void run(const Data& data) {
  Model<Net> model{Seed{1}};
  std::printf("Network:    %zu parameters, on %s\n", Model<Net>::parameter_count,
              std::string(instruction_set).c_str());
  std::fflush(stdout);

  Trainer trainer{model, CrossEntropy{}, Adam{.lr = 0.003}};
  const double training = seconds_for([&] {
    trainer.fit(
        data.train.images, data.train.labels,
        {.epochs = epochs, .batch_size = 128, .schedule = schedule::Cosine{}, .progress = true});
  });
  const auto train_rows = static_cast<double>(data.train.images.size());
  std::printf("Training:   %d epochs of %.0f rows in %.1f s, %.0f rows a second\n", epochs,
              train_rows, training, epochs * train_rows / training);

  double right = 0;
  const double testing = seconds_for([&] { right = count_right(model, data); });
  const auto test_rows = static_cast<double>(data.test.images.size());
  std::printf("Inference:  one row at a time, %.0f rows a second\n", test_rows / testing);
  std::printf("Accuracy:   %.1f%% of %.0f test rows\n", 100 * right / test_rows, test_rows);
  const double right_in_halves = count_right(Model<Net, BFloat16>{model}, data);
  std::printf("BFloat16:   %+.0f rows right, with weights of 16 bits\n", right_in_halves - right);
}

}  // namespace

int main(int argc, char** argv) try {
  run(load(argc > 1 ? argv[1] : "/usr/share/datasets/fashion-mnist"));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
