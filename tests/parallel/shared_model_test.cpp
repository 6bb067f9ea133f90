// One const model serves several threads. checks.sh runs this under ThreadSanitizer.

#include <array>
#include <cstddef>
#include <span>
#include <thread>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Small = Seq<Standardize<3>, Linear<3, 5>, BatchNorm<5>, Dropout<0.5>, Linear<5, 2>, Softmax>;
using Large = Seq<Linear<131, 259>, ReLU, Linear<259, 131>, LayerNorm<131>, Linear<131, 3>>;

// Every kind of inference, on data that differ with `phase`.
template <class M>
Values answers(const M& model, std::size_t phase) {
  constexpr std::size_t rows = 67;
  const auto x = wave(rows * M::inputs, static_cast<double>(phase));
  const auto row = std::span{x}.first(M::inputs);
  std::vector<float> y(rows * M::outputs), jacobian(M::outputs * M::inputs);
  const auto one = model(row);
  model.predict(x, y);
  model.jacobian(row, jacobian);
  return values(one, y, jacobian, std::array{model.classify(row)});
}

}  // namespace

TEMPLATE_TEST_CASE("threads that share a const model each get what they would alone", "",
                   Model<Small>, Model<Large>, (Model<Large, BFloat16>)) {
  // The threads are the first to use it, so whatever it puts off until then is shared too.
  const TestType shared{Seed{1}};
  std::array<Values, 3> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      threads.emplace_back([&, i] { results[i] = answers(shared, i); });
    }
  }
  const TestType alone{Seed{1}};
  for (std::size_t i = 0; i < results.size(); ++i) CHECK(results[i] == answers(alone, i));
}
