#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "breadth.hpp"

namespace breadth {
namespace {

using M = Model<Plain>;
using Middling = Model<Seq<Linear<17, 64>, Tanh, Linear<64, 64>, Tanh, Linear<64, 6>>>;

void add_batches() {
  for (const std::size_t batch :
       std::array<std::size_t, 8>{1, 2, 7, 32, 256, 1000, 10'000, most_rows}) {
    const std::string row =
        "Rows a call, on 16-32-4 Tanh and on 48-512-256-128-12 ELU/" + std::to_string(batch);
    add(row + "/predict", predict<M>(batch));
    add(row + "/step", step<M>(batch));
    add(row + "/predict, double", predict<Model<Plain, double>>(batch));
    add(row + "/step, double", step<Model<Plain, double>>(batch));
    if (batch <= 10'000) {
      add(row + "/predict, wide", predict<Model<Wide>>(batch));
      add(row + "/step, wide", step<Model<Wide>>(batch));
    }
  }
}

Job predict_strided(std::size_t row_stride, std::size_t column_stride) {
  const auto view =
      rows<M::inputs>(inputs<M>(0, most_rows).data(), usual_rows, row_stride, column_stride);
  std::vector<float> outputs(usual_rows * M::outputs);
  return {usual_rows, [=, model = M{}]() mutable { model.predict(view, outputs); }};
}

Job calibrate() {
  return {usual_rows, [model = Model<Seq<Standardize<16>, Plain, Rescale<4>>>{}]() mutable {
            model.calibrate(inputs<M>(0, usual_rows), targets<M>(0, usual_rows));
          }};
}

Job loss() {
  return {usual_rows, [trainer = make_trainer<M>()] {
            benchmark::DoNotOptimize(
                trainer->loss(inputs<M>(0, usual_rows), targets<M>(0, usual_rows)));
          }};
}

void add_others() {
  const auto add_call = [](const std::string& name, const Job& job) {
    add("Other calls, on 16-32-4 Tanh/" + name + "/time", job);
  };
  add_call("model(x)", one_row<M>());
  add_call("model(x), double", one_row<Model<Plain, double>>());
  add_call("classify", each_row<M>([](const M& model, auto row) { return model.classify(row); }));
  add_call("jacobian", each_row<M>([](const M& model, auto row) { return model.jacobian(row); }));
  add_call("predict", predict<M>(usual_rows));
  add_call("predict, rows 20 apart", predict_strided(20, 1));
  add_call("predict, column-major", predict_strided(1, usual_rows));
  add_call("loss", loss());
  add_call("calibrate Standardize and Rescale", calibrate());
}

template <class Fitted>
void add_fit(const std::string& name, std::size_t count, int batch) {
  const std::string row = "fit beside a bare loop of step/" + name + ", " + std::to_string(count) +
                          " rows in batches of " + std::to_string(batch);
  const auto size = static_cast<std::size_t>(batch);
  add(row + "/loop of step", {count, [=, trainer = make_trainer<Fitted>()] {
                                for (std::size_t first = 0; first < count; first += size) {
                                  trainer->step(inputs<Fitted>(first, size),
                                                targets<Fitted>(first, size));
                                }
                              }});
  for (const bool shuffle : {true, false}) {
    add(row + (shuffle ? "/fit" : "/fit, in order"),
        {count, [=, trainer = make_trainer<Fitted>()] {
           trainer->fit(inputs<Fitted>(0, count), targets<Fitted>(0, count),
                        {.batch_size = batch, .shuffle = shuffle});
         }});
  }
}

}  // namespace

void add_calls() {
  add_batches();
  add_others();
  for (const std::size_t count : {std::size_t{8192}, std::size_t{81920}}) {
    add_fit<M>("16-32-4", count, 32);
    add_fit<M>("16-32-4", count, 256);
    add_fit<Middling>("17-64-64-6", count, 32);
  }
}

}  // namespace breadth
