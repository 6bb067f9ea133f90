// Small files, put together by hand, at the edges of what loads.

#include <numeric>
#include <string>
#include <vector>

#include <typenet/io/safetensors.hpp>

#include "io/files.hpp"
#include "io/safetensors_file.hpp"

using namespace typenet;

TEST_CASE("a tensor that is longer than the reader's buffer is read whole") {
  std::vector<float> numbers(100'000);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const auto file = SafetensorsFile{}.add("a", "[100000]", numbers).str();
  CHECK((read_tensor<float>(bytes(file), "a") == numbers));
}

TEST_CASE("an integer keeps the sign of its type") {
  const auto read = [](const std::string& type) {
    const auto header = R"({"a":{"dtype":")" + type + R"(","shape":[1],"data_offsets":[0,1]}})";
    return read_tensor<int>(bytes(safetensors_bytes(header, "\xc8")), "a").at(0);
  };
  CHECK(read("U8") == 200);
  CHECK(read("I8") == -56);
}

TEST_CASE("a count is whole and not negative, and a vector is one row") {
  Model<BatchNorm<1>> model;
  const auto load = [&](float count, const std::string& shape, const std::vector<float>& weight) {
    SafetensorsFile file;
    for (const char* name : {"bias", "running_mean", "running_var"}) file.add(name, "[1]", {1});
    file.add("weight", shape, weight).add("num_batches_tracked", "[]", {count});
    load_safetensors(model, bytes(file.str()));
  };
  CHECK_NOTHROW(load(3, "[1,1]", {1}));
  CHECK_ERROR(load(-1, "[1]", {1}), "not a count");
  CHECK_ERROR(load(2.5F, "[1]", {1}), "not a count");
  CHECK_ERROR(load(3, "[2,1]", {1, 2}), "misshapen");
}

TEST_CASE("the two ends of a pattern do not share letters") {
  Model<Input<1>> model;
  const auto file = SafetensorsFile{}.add("aba", "[1]", {1}).str();
  CHECK_NOTHROW(load_safetensors(model, bytes(file), {.ignore = {"ab*a"}}));
  CHECK_ERROR(load_safetensors(model, bytes(file), {.ignore = {"ab*ba"}}), "unexpected");
}
