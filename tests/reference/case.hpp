// One network against its recording. case.py takes the same steps in the same order.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "reference/recording.hpp"
#include "values.hpp"

namespace reference {

enum class Targets { reals, shares, bits, labels, distributions };

template <std::size_t N>
struct TensorName {
  constexpr TensorName(const char (&name)[N]) { std::copy_n(name, N, text); }
  constexpr bool trained() const {
    const std::string_view name = text;
    return name.ends_with("weight") || name.ends_with("bias") || name.ends_with("value");
  }
  char text[N]{};
};

inline std::string key(const std::string& part, std::size_t rows) {
  return part + '/' + std::to_string(rows);
}

template <class Net, class Stored, Targets Kind, TensorName... Names>
class Case {
 public:
  using Model = typenet::Model<Net, Stored>;
  using T = typename Model::Scalar;

  explicit Case(const std::string& name)
      : recording_(name, std::is_same_v<T, float> ? 1e-4 : 1e-9) {
    CHECK(Model::parameter_count == recording_.numbers("parameter_count")[0]);
    fill(model, "start");
  }

  void inference_and_training(auto& trainer) {
    predictions();
    jacobian();
    training(trainer);
  }

  void predictions() {
    for (const std::size_t rows : recording_.counts("rows/every")) {
      check_predict(key("predict", rows), rows);
    }
    recording_.check("predict/1", values(model(inputs(1))));
  }

  // The first result again, from a row for each port.
  template <std::size_t... Sizes>
  void ports() {
    const auto row = inputs(1);
    std::size_t end = 0;
    const auto next = [&](std::size_t size) {
      return std::span(row).first(end += size).last(size);
    };
    const std::tuple parts{next(Sizes)...};
    recording_.check("predict/1", values(std::apply(model, parts)));
  }

  void jacobian() {
    std::vector<T> derivatives(outputs * width);
    model.jacobian(inputs(1), derivatives);
    recording_.check("jacobian", values(derivatives));
  }

  void training(auto& trainer) {
    evaluation_losses(trainer);
    gradients(trainer);
    steps(trainer);
  }

  // A shuffled epoch of one batch.
  void fit(auto& trainer) {
    const std::size_t rows = some_rows_.back();
    const auto weights = noise<T>("weights", rows, 1);
    const auto history = trainer.fit(inputs(rows), targets(rows),
                                     {.batch_size = static_cast<int>(rows), .weights = weights});
    recording_.check("fit", history.loss);
    check_tensors("fitted");
  }

  void outside_loss(auto& trainer) {
    for (const std::size_t rows : some_rows_) {
      const auto x = inputs(rows);
      std::vector<T> y(rows * outputs), input_gradients(x.size());
      trainer.forward(x, y);
      trainer.backward_from(x, noise<T>("output_gradients", y.size()), input_gradients);
      recording_.check(key("outside", rows) + "/outputs", values(y));
      recording_.check(key("outside", rows) + "/input_gradients", values(input_gradients));
      check_gradients(key("outside", rows), trainer);
    }
  }

  void clipping(auto& trainer) {
    check_backward("unclipped", trainer, 37);
    recording_.check("norm", {trainer.clip_grad_norm(T(0.125))});
    check_gradients("clipped", trainer);
  }

  void lerp() {
    Model other;
    fill(other, "other");
    model.lerp(other, T(0.3));
    check_tensors("lerp");
  }

  void calibrate() {
    model.calibrate(inputs(261), targets(261));
    check_tensors("calibrated");
  }

  // The first results again, from column-major memory with gaps. Leaves the model as it is.
  void strided_rows(auto& trainer) {
    for (const std::size_t rows : some_rows_) {
      const std::size_t stride = rows + 3;
      const auto columns = [&](const std::vector<T>& flat) {
        const std::size_t count = flat.size() / rows;
        std::vector<T> memory(count * stride, T(1e30));
        for (std::size_t i = 0; i < flat.size(); ++i)
          memory[i % count * stride + i / count] = flat[i];
        return memory;
      };
      const auto x = columns(inputs(rows)), t = columns(targets(rows));
      const auto x_view = typenet::rows<width>(x.data(), rows, 1, stride);

      auto y = columns(std::vector<T>(rows * outputs));
      model.predict(x_view, typenet::rows<outputs>(y.data(), rows, 1, stride));
      std::vector<T> flat(rows * outputs);
      for (std::size_t i = 0; i < flat.size(); ++i) flat[i] = y[i % outputs * stride + i / outputs];
      recording_.check(key("predict", rows), values(flat));
      CHECK(y == columns(flat));  // the gaps are untouched

      const auto loss = trainer.backward(x_view, typenet::rows<outputs>(t.data(), rows, 1, stride));
      recording_.check(key("backward", rows) + "/loss", {loss});
      check_gradients(key("backward", rows), trainer);
    }
  }

  void check_all_read() const { recording_.check_all_read(); }
  double worst_error() const { return recording_.worst_error(); }

  Model model;

 private:
  static constexpr std::size_t width = Model::inputs;
  static constexpr std::size_t outputs = Model::outputs;

  static std::vector<T> inputs(std::size_t rows) {
    return noise<T>(key("inputs", rows), rows * width, 0, 2);
  }

  static auto targets(std::size_t rows) {
    const bool reals = Kind == Targets::reals;
    auto flat = noise<T>(key("targets", rows), rows * outputs, reals ? 0 : 0.5, reals ? 2 : 0.5);
    if (Kind == Targets::bits) {
      for (T& value : flat) value = std::round(value);
    }
    std::vector<int> labels;
    for (std::size_t i = 0; i < rows; ++i) {
      const auto row = std::span(flat).subspan(i * outputs, outputs);
      labels.push_back(static_cast<int>(std::ranges::max_element(row) - row.begin()));
      if (Kind == Targets::distributions) {
        const T sum = std::accumulate(row.begin(), row.end(), T{});
        for (T& value : row) value /= sum;
      }
    }
    if constexpr (Kind == Targets::labels) {
      return labels;
    } else {
      return flat;
    }
  }

  void fill(Model& target, const std::string& seed) {
    const auto start = [&](const std::string& name, auto size) {
      const auto& range = recording_.numbers("start/" + name);
      return noise<T>(seed + '/' + name, static_cast<std::size_t>(size), range[0], range[1]);
    };
    (target.template set<Names.text>(start(Names.text, target.template get<Names.text>().size())),
     ...);
  }

  void check_tensors(const std::string& part) {
    (recording_.check(part + '/' + Names.text, values(model.template get<Names.text>())), ...);
  }

  template <TensorName Name>
  void check_gradient(const std::string& part, auto& trainer) {
    if constexpr (Name.trained()) {
      recording_.check(part + '/' + Name.text, values(trainer.template gradient<Name.text>()));
    }
  }

  void check_gradients(const std::string& part, auto& trainer) {
    (check_gradient<Names>(part, trainer), ...);
  }

  void check_backward(const std::string& part, auto& trainer, std::size_t rows,
                      const auto&... weights) {
    recording_.check(part + "/loss", {trainer.backward(inputs(rows), targets(rows), weights...)});
    check_gradients(part, trainer);
  }

  void check_predict(const std::string& part, std::size_t rows) {
    std::vector<T> y(rows * outputs);
    model.predict(inputs(rows), y);
    recording_.check(part, values(y));
  }

  void evaluation_losses(auto& trainer) {
    for (const std::size_t rows : recording_.counts("rows/every")) {
      recording_.check(key("loss", rows), {trainer.loss(inputs(rows), targets(rows))});
    }
  }

  void gradients(auto& trainer) {
    for (const std::size_t rows : recording_.counts("rows/backward")) {
      check_backward(key("backward", rows), trainer, rows);
    }
    for (const std::size_t rows : {some_rows_.front(), some_rows_.back()}) {
      check_backward(key("row_weights", rows), trainer, rows, noise<T>("weights", rows, 1));
      if constexpr (Kind == Targets::reals || Kind == Targets::shares) {
        const auto weights = noise<T>("weights", rows * outputs, 1);
        check_backward(key("value_weights", rows), trainer, rows, weights);
      }
    }
  }

  // Alternates step() with backward() and update(), which must come to the same.
  void steps(auto& trainer) {
    bool whole = true;
    for (const std::size_t rows : step_rows_) {
      const auto x = inputs(rows);
      const auto t = targets(rows);
      recording_.check(key("step", rows), {whole ? trainer.step(x, t) : trainer.backward(x, t)});
      trainer.update();  // after step() there is nothing left to apply
      whole = !whole;
    }
    check_tensors("trained");
    check_predict("trained/predict", 19);
  }

  Recording recording_;
  std::vector<std::size_t> some_rows_ = recording_.counts("rows/some");
  std::vector<std::size_t> step_rows_ = recording_.counts("rows/steps");
};

}  // namespace reference
