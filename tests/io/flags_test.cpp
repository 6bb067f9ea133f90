// Some programs trap floating-point exceptions, or check their flags. Files and plots raise none.

#include <cfenv>
#include <limits>
#include <string>
#include <vector>

#include "io/release.hpp"
#include "io/safetensors_file.hpp"
#include "io/saves.hpp"

using namespace typenet;

namespace {

// The flags that `work` leaves, or -1 if it is refused and leaves none.
int flags_after(const auto& work) {
  constexpr int watched = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO;
  std::feclearexcept(FE_ALL_EXCEPT);
  try {
    static_cast<void>(work());
    return std::fetestexcept(watched);
  } catch (const Error&) {
    return std::fetestexcept(watched) != 0 ? std::fetestexcept(watched) : -1;
  }
}

}  // namespace

#define CHECK_CLEAN(...) CHECK(flags_after([&] { return __VA_ARGS__; }) == 0)
#define CHECK_CLEANLY_REFUSED(...) CHECK(flags_after([&] { return __VA_ARGS__; }) == -1)

TEST_CASE("loading and saving raise no floating-point flag") {
  const Folder folder;
  Model<Seq<Linear<8, 64>, Tanh, Linear<64, 2>>> probed;
  CHECK_CLEAN(load_safetensors(probed, exported("policy.safetensors")));
  Model<release::Net> model;
  Trainer trainer{model, MSE{}, AdamW{}};
  CHECK_CLEAN(load_checkpoint(trainer, TYPENET_TESTS_DIR "/io/data/release_0_1_0.checkpoint"));
  for (const auto save : every_save) CHECK_CLEAN(save(folder / "saved"));
}

TEST_CASE("refusing a file raises no floating-point flag") {
  const Folder folder;
  Model<Linear<1, 1, NoBias>> model;
  const auto load = [&](const std::string& file) { load_safetensors(model, bytes(file)); };
  const auto weight = [](float value) { return SafetensorsFile{}.add("weight", "[1,1]", {value}); };
  const auto probe = [](const std::string& input) {
    return R"("typenet.probe_output":"[1]","typenet.probe_input":")" + input + '"';
  };
  constexpr float infinity = std::numeric_limits<float>::infinity();
  CHECK_CLEANLY_REFUSED(load(weight(infinity).str()));
  CHECK_CLEANLY_REFUSED(load(weight(std::numeric_limits<float>::signaling_NaN()).str()));
  CHECK_CLEANLY_REFUSED(load(SafetensorsFile{}.add("weight", "[1,1]", {0, 1e38F}, "F64").str()));
  for (const char* input : {"[1e30]", "[1e300]", "[1e999]"})
    CHECK_CLEANLY_REFUSED(load(weight(1e30F).str(probe(input))));
  CHECK_CLEANLY_REFUSED(
      load(SafetensorsFile{}.add("weight_v", "[1,1]", {0}).add("weight_g", "[]", {1}).str()));

  Trainer trainer{model, SGD{.lr = 0.125}};
  save_checkpoint(trainer, folder / "saved");
  for (const char* rate : {"\"9e999\"", "\"nan\"  "}) {
    const std::string file = replaced(contents(folder / "saved"), "\"0.125\"", rate);
    CHECK_CLEANLY_REFUSED(load_checkpoint(trainer, bytes(file)));
  }

  model.rewrite([](float* packed) { packed[0] = infinity; });
  CHECK_CLEANLY_REFUSED(save_safetensors(model, folder / "saved"));
  CHECK_CLEANLY_REFUSED(save_checkpoint(trainer, folder / "saved"));
  CHECK_CLEANLY_REFUSED(save_header(model, folder / "saved", "net"));
}

TEST_CASE("plotting raises no floating-point flag, whatever the data") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  const Values y = GENERATE_COPY(Values{}, Values{0}, Values{3, 2, 1}, Values{1, 1e-4, 0, -1},
                                 Values{1, not_a_number, infinity}, Values{1.7e308, -1.7e308},
                                 Values{1.7e308}, Values{1.7e308, 1e307}, Values{1.7e308, 1e308},
                                 Values{1.7e308, 5e-324}, Values{5e-324}, Values{5e-324, 1e-323});
  CAPTURE(y);
  CHECK_CLEAN(plot::svg({plot::history({.loss = y, .validation_loss = {}})}));
  for (const plot::Style style : {plot::Style::line, plot::Style::points, plot::Style::bars}) {
    for (const bool log : {false, true}) {
      plot::Chart chart{.series = {{.x = y, .y = y, .style = style}}, .log_y = log};
      CHECK_CLEAN(plot::svg({chart}));
      chart.x_range = chart.y_range = plot::Range{1e-20, 2e-20};
      CHECK_CLEAN(plot::svg({chart}));
    }
  }
}

TEST_CASE("plotting a model or refusing a range raises no floating-point flag") {
  const Model<Perceptron<2>> model;
  const std::vector<float> points{0, 0, 1, 1, std::numeric_limits<float>::quiet_NaN(), 1};
  CHECK_CLEAN(plot::svg({plot::boundary(model, points, std::vector{0, 1, 0})}));
  CHECK_CLEAN(plot::svg({plot::activation<Sigmoid>(), plot::activation<ReLU>()}));
  CHECK_CLEANLY_REFUSED(
      plot::svg({{.x_range = plot::Range{0, std::numeric_limits<double>::quiet_NaN()}}}));
}
