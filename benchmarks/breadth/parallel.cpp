// 16-bit weights and threads, each beside the same work in float on one thread.

#include <cstddef>
#include <string>
#include <vector>

#include "breadth.hpp"

namespace breadth {
namespace {

template <class Net>
void add_halves(const std::string& name) {
  const std::string row = "16-bit weights/" + name;
  // Few different rows, so that they leave the cache to the weights.
  const auto hot_rows = []<class M>(const M& model) {
    return in_batches(1, [model, x = inputs<M>(0, 16)](std::size_t i) {
      auto result = model(x.subspan(i % 16 * M::inputs).template first<M::inputs>());
      benchmark::DoNotOptimize(result);
    });
  };
  add(row + "/model(x), float", hot_rows(Model<Net>{}));
  add(row + "/model(x), BFloat16", hot_rows(Model<Net, BFloat16>{}));
  add(row + "/predict, float", predict<Model<Net>>(usual_rows));
  add(row + "/predict, BFloat16", predict<Model<Net, BFloat16>>(usual_rows));
}

template <class Net>
void add_threads(const std::string& name, std::size_t batch) {
  using M = Model<Net>;
  const std::string row = "Threads/" + name + ", " + std::to_string(batch) + " rows";
  for (const int count : {1, 2}) {
    std::vector<float> outputs(batch * M::outputs);
    add(row + "/predict, " + std::to_string(count),
        in_batches(batch, [=, model = M{}](std::size_t first) mutable {
          model.predict(inputs<M>(first, batch), outputs, Threads{count});
        }));
  }
  for (const int count : {1, 2}) {
    const auto trainer = make_trainer<M>();
    trainer->use(Threads{count});
    add(row + "/step, " + std::to_string(count), in_batches(batch, [=](std::size_t first) {
          benchmark::DoNotOptimize(
              trainer->step(inputs<M>(first, batch), targets<M>(first, batch)));
        }));
  }
}

template <class Net>
void add_wide(const std::string& name) {
  add_halves<Net>(name);
  add_threads<Net>(name, 256);
}

}  // namespace

void add_parallel() {
  add_wide<Seq<Linear<17, 256>, ReLU, Linear<256, 256>, ReLU, Linear<256, 6>>>("17-256-256-6");
  add_wide<Wide>("48-512-256-128-12");
  add_wide<Seq<Linear<784, 128>, ReLU, Linear<128, 10>>>("784-128-10");
  add_threads<Seq<Linear<16, 32>, ReLU, Linear<32, 32>, ReLU, Linear<32, 4>>>("16-32-32-4", 8192);
}

}  // namespace breadth
