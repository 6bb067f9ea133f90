#include <cstddef>
#include <string>
#include <vector>

#include <typenet/io/safetensors.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"
#include "io/safetensors_file.hpp"

using namespace typenet;

namespace {

std::string entry(const std::string& shape, const std::string& offsets,
                  const std::string& more = "") {
  return R"({"dtype":"F32","shape":)" + shape + R"(,"data_offsets":)" + offsets + more + "}";
}

}  // namespace

TEST_CASE("a file of another kind is named, with what to do") {
  const Folder folder;
  Model<networks::Mlp> model;
  const fs::path pointer =
      folder.write("lfs", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
  CHECK_ERROR(load_safetensors(model, pointer),
              "Git LFS pointer, not the model; get that with `git lfs pull`");
  CHECK_ERROR(load_safetensors(model, exported("mlp.pt")), "safetensors.torch.save_file");
  CHECK_ERROR(load_safetensors(model, folder.write("old.pt", "\x80\x02\x8a\x0al\xfc\x9c")),
              "a pickle");
  CHECK_ERROR(load_safetensors(model, exported("mlp.onnx")),
              "ONNX file, not safetensors; load it with load_onnx");
  CHECK_ERROR(load_safetensors(model, folder.write("empty", "")), "the file is empty");
  CHECK_ERROR(load_safetensors(model, folder.write("text", "Not found at all")),
              "not a safetensors file");
  CHECK_ERROR(load_safetensors(model, folder / "absent"),
              (folder / "absent").string() + ": cannot be read");
  CHECK_ERROR(load_safetensors(model, folder.path), "cannot be read");
}

TEST_CASE("text is named as what it is, however it was saved") {
  const std::string start = GENERATE("", "\xef\xbb\xbf", " ", "\r\n\t");
  const std::string newline = GENERATE("", "\n", "\r\n");
  CAPTURE(start, newline);
  Model<networks::Mlp> model;
  const auto load = [&](const std::string& text) {
    load_safetensors(model, bytes(start + replaced(text, "\n", newline)));
  };
  CHECK_ERROR(load("{\n\"metadata\": {\"total_size\": 96},\n\"weight_map\": {\n"
                   "\"1.weight\": \"model-00001-of-00002.safetensors\"\n}\n}"),
              "the index of a sharded model, and holds no tensors. Its \"weight_map\" says which");
  CHECK_ERROR(load("{\"hidden_size\": 6}\n"), "this is text, not a safetensors file; it begins");
  CHECK_ERROR(load("<!DOCTYPE html>\n"), "a web page");
  CHECK_ERROR(load("version https://git-lfs.github.com/spec/v1\n"), "Git LFS pointer");
}

TEST_CASE("a file of an unknown kind is not said to have a huge header") {
  using namespace std::string_literals;
  const auto read = [](const std::string& file) { return read_tensor<float>(bytes(file), "a"); };
  CHECK_ERROR(read("\xff\xfe{\0\n\0 \0 \0"s), "UTF-16 text");
  CHECK_ERROR(read("GGUF\3\0\0\0\1"s), "a GGUF file");
  CHECK_ERROR(read("\x93NUMPY\1\0v"s), "a NumPy array");
  CHECK_ERROR(read("\x1f\x8b\x08\0\0\0\0\0\0\3"s), "gzip");
  CHECK_ERROR(read("\1\2\3\4\5\6\7\1\2"), "not a safetensors file, which begins with the length");
}

TEST_CASE("a safetensors file that is cut anywhere is refused") {
  const std::string whole = contents(exported("mlp_float32.safetensors"));
  Model<networks::Mlp> model;
  for (std::size_t size = 1; size < whole.size(); ++size) {
    CHECK_THROWS_AS(load_safetensors(model, bytes(whole).first(size)), Error);
  }
  CHECK_ERROR(load_safetensors(model, bytes(whole).first(whole.size() - 1)), "cut short");
  CHECK_ERROR(load_safetensors(model, bytes(whole + " ")), "too long");
}

TEST_CASE("what the safetensors format allows is read") {
  const std::string one = entry("[]", "[0,4]");
  const std::string padded = R"({"a":)" + one + "}" + std::string(700, ' ');
  for (const std::string& header : {
           " \n{\"a\":" + one + "}\t ",
           R"({"__metadata__":null,"a":)" + one + "}",
           R"({"b":)" + entry("[0,9]", "[4,4]") + R"(,"a":)" + one + "}",
           R"({"a":)" + entry("[1]", "[0,4]", R"(,"note":{"shape":[-1.5,true]})") + "}",
           // Its length starts like a pickle, and like ONNX.
           padded.substr(0, 0x280),
           padded.substr(0, 0x108),
       }) {
    CHECK(read_tensor<float>(bytes(safetensors_bytes(header, {0, 0, 0, 0x40})), "a") ==
          std::vector{2.0F});
  }
}

TEST_CASE("what the safetensors format forbids is refused") {
  const auto tensor = [](const std::string& value) { return R"({"a":)" + value + "}"; };
  const std::string one = entry("[1]", "[0,4]");
  struct Case {
    std::string header, message;
    std::size_t data = 4;
  };
  const std::vector<Case> cases{
      {tensor(one + R"(,"a":)" + one), "\"a\" twice"},
      {tensor(entry("[1]", "[0,4]", R"(,"shape":[1])")), "\"shape\" twice"},
      {tensor(one + R"(,"b":)" + one), "overlaps"},
      {tensor(entry("[1]", "[4,8]")), "leaves a hole", 8},
      {tensor(entry("[2]", "[0,4]")), "has 4 bytes, which is wrong for F32 [2]"},
      {tensor(entry("[1]", "[4,0]")), "has -4 bytes"},
      {tensor(entry("[4294967296,4294967296]", "[0,0]")), "too large", 0},
      {tensor(entry("[1000000000000]", "[0,4000000000000]")), "cut short"},
      {tensor(entry("[18446744073709551615]", "[0,4]")), "wrong kind"},
      {tensor(entry("[-1]", "[0,4]")), "wrong kind"},
      {tensor(entry("[1.0]", "[0,4]")), "wrong kind"},
      {tensor(entry("[1]", "[0]")), "two data_offsets"},
      {tensor(replaced(one, "F32", "F33")), "unknown dtype"},
      {tensor(one + R"(,"__metadata__":{"n":1})"), "wrong kind"},
      {tensor(entry("[1]", "[0,4]", R"(,"x":)" + std::string(1'000'000, '['))),
       "nested more than 16"},
      {tensor(one) + std::string(1, '\0'), "zero byte"},
      {tensor(one) + "x", "not valid JSON"},
      {"{\"\xff\":" + one + "}", "not valid JSON"},
      {"[]", "not a JSON object"},
  };
  for (const auto& [header, message, data] : cases) {
    const std::string file = safetensors_bytes(header, std::string(data, '\0'));
    CHECK_ERROR(read_tensor<float>(bytes(file), "a"), message);
  }
}

TEST_CASE("a stored description cannot be nested without end") {
  std::string nested;
  for (int i = 0; i < 10'000; ++i) nested.insert(0, "Seq<").append(">");
  Model<Input<1>> model;
  CHECK_ERROR(
      load_safetensors(model, bytes(safetensors_bytes(R"({"__metadata__":{"typenet.network":")" +
                                                      nested + "\"}}"))),
      "nested more than 64 deep");
}
