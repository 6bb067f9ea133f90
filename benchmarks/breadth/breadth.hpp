// Each case is one figure of the report: a table, a row and a column.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <typenet/typenet.hpp>

namespace breadth {

using namespace typenet;

inline constexpr std::size_t usual_rows = 1024;
inline constexpr std::size_t most_rows = 100'000;

/// One pass over some rows.
struct Job {
  std::size_t rows;
  std::function<void()> run;
};

/// `name` is "table/row/column".
void add(const std::string& name, Job job);

void add_activations();
void add_layers();
void add_graphs();
void add_objectives();
void add_calls();
void add_latencies();
void add_parallel();

/// The net on which a layer is timed.
template <class... L>
using Around = Seq<Linear<16, 32>, L..., Linear<32, 4>>;
using Plain = Around<Tanh>;
using Wide =
    Seq<Linear<48, 512>, ELU<>, Linear<512, 256>, ELU<>, Linear<256, 128>, ELU<>, Linear<128, 12>>;

/// Numbers from 0 to 1, as inputs or as targets. `first` and `count` are in rows.
template <class T, std::size_t Width>
std::span<const T> data(std::size_t first, std::size_t count) {
  static const auto values = [] {
    std::vector<T> all(most_rows * Width);
    std::mt19937 random(Width);
    std::ranges::generate(all, [&] { return std::uniform_real_distribution<T>{}(random); });
    return all;
  }();
  return {values.data() + first * Width, count * Width};
}

template <class M>
auto inputs(std::size_t first, std::size_t count) {
  return data<typename M::Scalar, M::inputs>(first, count);
}

template <class M>
auto targets(std::size_t first, std::size_t count) {
  return data<typename M::Scalar, M::outputs>(first, count);
}

/// Calls `call(first)` for each of as many batches as make about `usual_rows`, and at least one.
Job in_batches(std::size_t batch, auto call) {
  const std::size_t count = std::max(batch, usual_rows / batch * batch);
  return {count, [=, call = std::move(call)]() mutable {
            for (std::size_t first = 0; first < count; first += batch) call(first);
          }};
}

/// `call(model, row)` for each row.
template <class M>
Job each_row(auto call) {
  return in_batches(1, [=, model = M{}, x = inputs<M>(0, usual_rows)](std::size_t row) {
    auto result = call(model, x.subspan(row * M::inputs).template first<M::inputs>());
    benchmark::DoNotOptimize(result);
  });
}

template <class M>
Job one_row() {
  return each_row<M>([](const M& model, auto row) { return model(row); });
}

template <class M>
Job predict(std::size_t batch) {
  std::vector<typename M::Scalar> outputs(batch * M::outputs);
  return in_batches(batch, [=, model = M{}](std::size_t first) mutable {
    model.predict(inputs<M>(first, batch), outputs);
    benchmark::ClobberMemory();
  });
}

template <class M, class L = MSE, class Optimizer = Adam>
auto make_trainer(L loss = {}, Optimizer optimizer = {}) {
  struct Both {
    M model;
    Trainer<M, L, Optimizer> trainer;
    Both(L a, Optimizer b) : trainer{model, a, b} {}
  };
  const auto both = std::make_shared<Both>(loss, optimizer);
  if constexpr (requires { typename M::Net::Calibrated; }) {
    both->model.calibrate(inputs<M>(0, usual_rows), targets<M>(0, usual_rows));
  }
  return std::shared_ptr<Trainer<M, L, Optimizer>>{both, &both->trainer};
}

template <class M>
Job step(std::size_t batch, auto... settings) {
  return in_batches(batch, [=, trainer = make_trainer<M>(settings...)](std::size_t first) {
    benchmark::DoNotOptimize(trainer->step(inputs<M>(first, batch), targets<M>(first, batch)));
  });
}

template <class M>
Job backward(auto... settings) {
  return in_batches(64, [trainer = make_trainer<M>(settings...)](std::size_t first) {
    benchmark::DoNotOptimize(trainer->backward(inputs<M>(first, 64), targets<M>(first, 64)));
  });
}

/// A net whose scaling layers are fitted before it is trained.
template <class Net>
struct WithScaling : Net {
  using Calibrated = Net;
};

template <class Net>
void add_net(const std::string& name) {
  using M = Model<Net>;
  add(name + "/model(x)", one_row<M>());
  add(name + "/predict", predict<M>(usual_rows));
  add(name + "/backward, 64 rows", backward<M>());
}

}  // namespace breadth
