// Constant evaluation, the stack that inference takes, and what save_header refuses.

#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <limits>
#include <vector>

#include <typenet/io/header.hpp>
#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "values.hpp"

using namespace typenet;

namespace {

using Xor = Seq<Linear<2, 2>, ReLU, Linear<2, 1, NoBias>>;

constexpr auto exclusive_or = [] {
  StaticModel<Xor> model;
  model.set<"0.weight">({1, 1, 1, 1});
  model.set<"0.bias">({0, -1});
  model.set<"2.weight">({1, -2});
  return model;
}();

static_assert(exclusive_or({0, 0})[0] == 0 && exclusive_or({0, 1})[0] == 1 &&
              exclusive_or({1, 0})[0] == 1 && exclusive_or({1, 1})[0] == 0);

// The bytes of a new thread's stack that `action` changes, beyond those that any thread does.
std::size_t stack_taken(auto action) {
  const auto depth = [](auto work) {
    constexpr std::byte paint{0xa5};
    std::vector stack(1U << 20, paint);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstack(&attributes, stack.data(), stack.size()) == 0);
    const auto run = [](void* argument) -> void* {
      (*static_cast<decltype(work)*>(argument))();
      return nullptr;
    };
    pthread_t thread{};
    REQUIRE(pthread_create(&thread, &attributes, run, &work) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return static_cast<std::size_t>(
        stack.end() - std::ranges::find_if(stack, [](std::byte b) { return b != paint; }));
  };
  action();  // The dynamic linker takes stack at each first call.
  return depth(action) - depth([] {});
}

}  // namespace

TEST_CASE("the compiler's results are the processor's") {
  using Net = Seq<Linear<3, 9>, LayerNorm<9>, GELU, Residual<Tanh>, Linear<9, 3>, Softmax>;
  static constexpr StaticModel<Net> model{Seed{1}};
  constexpr auto constant = model({0.5f, -1, 2});
  constexpr std::size_t label = model.classify({0.5f, -1, 2});

  const std::vector row{0.5f, -1.0f, 2.0f};
  CHECK_THAT(values(model(row)), Near(values(constant), 1e-6));
  CHECK(constant[label] == std::ranges::max(constant));
}

TEST_CASE("the stack that inference takes follows the widest layer, and not the depth") {
  constexpr std::size_t widest = 1024;
  using Block = Seq<Linear<8, widest>, ReLU, Linear<widest, 8>>;
  const Model<Seq<Block, Block, Block, Block, Block, Block, Block, Block>> model;
  const auto x = wave(8 * 100UL);
  auto y = x;

  constexpr std::size_t frames = 16 << 10;  // as large as they are with no optimiser
  const std::size_t one = stack_taken([&] { y[0] = model(std::span{x}.first<8>())[0]; });
  const std::size_t many = stack_taken([&] { model.predict(x, y); });
  CAPTURE(one, many);
  CHECK(one >= widest * sizeof(float));
  CHECK(one <= 4 * widest * sizeof(float) + frames);
  CHECK(many <= (320 << 10) + frames);
}

TEST_CASE("a row that is too large for the stack is on the heap") {
  using Large = Model<Seq<Input<256, 1>, Linear<1, 2048>, ReLU, Linear<2048, 1>>>;
  STATIC_REQUIRE(Large::allocates);
  STATIC_REQUIRE(!Model<Xor>::allocates);
  Large model;
  model.initialize(init::Zeros{});
  model.set<"3.bias">({7});
  const auto x = wave(2 * 256UL);
  auto y = x;
  CHECK(stack_taken([&] { model.predict(x, y); }) <= 128 << 10);
  CHECK(y == std::vector(x.size(), 7.0F));
  CHECK(stack_taken([&] { y[0] = model(std::span{x}.first<256>())[0]; }) <= 128 << 10);
}

TEST_CASE("save_header takes only identifiers as names") {
  const char* name = GENERATE("", "2nd", "my-policy", "a b", "a;int b", "a::b", "_Policy", "é");
  CHECK_THAT(error_of([&] { save_header(exclusive_or, "refused.hpp", name); }),
             contains("is not an identifier"));
  CHECK(!std::filesystem::exists("refused.hpp"));
}

TEST_CASE("save_header refuses what would not compile, or would compile to something else") {
  const auto error = [](const auto& model, const char* name, const HeaderOptions& options = {}) {
    return error_of([&] { save_header(model, "refused.hpp", name, options); });
  };
  for (const char* name : {"class", "xor", "main", "a__b"}) {
    CHECK_THAT(error(exclusive_or, name), contains("is a keyword, or is reserved"));
  }
  CHECK_THAT(error(exclusive_or, "net", {.include = "a\"\nint b;"}), contains("in an #include"));
  CHECK_THAT(error(exclusive_or, "net", {.source = "./refused.hpp"}), contains("header itself"));
  struct Own : protocol::Layer {};
  CHECK_THAT(error(Model<Seq<Linear<1, 1>, Residual<Own>>>{}, "net"),
             contains("a layer of your own"));

  auto broken = exclusive_or;
  broken.set<"0.bias">({0, std::numeric_limits<float>::quiet_NaN()});
  CHECK_THAT(error(broken, "net"), contains("not finite: \"0.bias\""));
  CHECK(!std::filesystem::exists("refused.hpp"));
}
