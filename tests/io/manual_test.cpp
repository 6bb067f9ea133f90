#include "io/files.hpp"
#include "manual_start.inc"

// Its Python wrote the files that are copied here.
TEST_CASE("the C++ in docs/files.md runs") {
  const Folder folder;
  for (const char* name : {"policy.safetensors", "policy.onnx", "policy.onnx.data",
                           "actor_critic.safetensors", "normalised.safetensors"}) {
    fs::copy(exported(name), folder / name);
  }
  const fs::path before = fs::current_path();
  fs::current_path(folder.path);
#include "manual_body.inc"
  fs::current_path(before);

  CHECK(type == "Seq<Linear<8, 64>, Tanh, Linear<64, 2>>");
  CHECK(values(from_onnx({1, 0, 0, 0, 0, 0, 0, 0})) == Values{left, right});
  CHECK(log_std.size() == 3);
  CHECK(trainer.state().steps == 1 + 30 * 4);
}
