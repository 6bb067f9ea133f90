#include <cstddef>
#include <string>
#include <vector>

#include "breadth.hpp"

namespace mine {
using namespace typenet::dsl;
struct Relative : typenet::Loss<square((y - t) / (abs(t) + 0.1))> {};
}  // namespace mine

namespace breadth {
namespace {

/// One layer, so that the loss and the optimiser are much of the work.
using Dense = Linear<16, 10>;
using M = Model<Seq<Dense>>;

Job backward_by_label() {
  std::vector<int> labels;
  for (const float share : data<float, 1>(0, usual_rows)) {
    labels.push_back(static_cast<int>(share * 9.99F));
  }
  return in_batches(64, [=, trainer = make_trainer<M>(CrossEntropy{})](std::size_t first) {
    const auto part = std::span{labels}.subspan(first, 64);
    benchmark::DoNotOptimize(trainer->backward(inputs<M>(first, 64), part));
  });
}

Job backward_with_weights() {
  return in_batches(64, [trainer = make_trainer<M>()](std::size_t first) {
    benchmark::DoNotOptimize(
        trainer->backward(inputs<M>(first, 64), targets<M>(first, 64), data<float, 1>(first, 64)));
  });
}

void add_loss(const std::string& name, const Job& job) {
  add("Losses, after Linear<16, 10>/" + name + "/backward, 64 rows", job);
}

void add_optimizer(const std::string& name, auto optimizer) {
  const std::string row = "Optimisers, on Linear<16, 10>/" + name;
  add(row + "/step, 1 row", step<M>(1, MSE{}, optimizer));
  add(row + "/step, 64 rows", step<M>(64, MSE{}, optimizer));
}

}  // namespace

void add_objectives() {
  add_loss("MSE", backward<M>());
  add_loss("MSE with weights", backward_with_weights());
  add_loss("HalfMSE", backward<M>(HalfMSE{}));
  add_loss("MAE", backward<M>(MAE{}));
  add_loss("Huber", backward<M>(Huber{}));
  add_loss("Scaled MSE", backward<Model<WithScaling<Seq<Dense, Rescale<10>>>>>(Scaled{MSE{}}));
  add_loss("BinaryCrossEntropy", backward<M>(BinaryCrossEntropy{}));
  add_loss("CrossEntropy on labels", backward_by_label());
  add_loss("CrossEntropy on probabilities", backward<M>(CrossEntropy{}));
  add_loss("Relative, from the DSL", backward<M>(mine::Relative{}));
  add_loss("PerceptronRule", backward<Model<Seq<Dense, Step>>>(PerceptronRule{}, SGD{}));
  add_loss("HebbRule", backward<Model<Seq<Dense, Step>>>(HebbRule{}, SGD{}));

  add_optimizer("SGD", SGD{.lr = 0.01});
  add_optimizer("SGD with Nesterov momentum", SGD{.lr = 0.01, .momentum = 0.9, .nesterov = true});
  add_optimizer("Adam", Adam{});
  add_optimizer("AdamW", AdamW{});
  add_optimizer("RMSprop", RMSprop{});
}

}  // namespace breadth
