// Names each part of the library that meets the operating system.
#include <vector>

#include <policy.hpp>
#include <typenet/io/header.hpp>
#include <typenet/io/onnx.hpp>
#include <typenet/io/safetensors.hpp>

using namespace typenet;

int main() {
  const std::vector<float> x(4 * policy.inputs, 1);
  std::vector<float> y(4 * policy.outputs);
  policy.predict(x, y);

  Model<decltype(policy)::Net> model;
  Trainer{model, MSE{}, Adam{}}.fit(x, y);
  save_onnx(model, "model.onnx");
  load_onnx(model, "model.onnx");
  save_safetensors(model, "model.safetensors");
  load_safetensors(model, "model.safetensors");
  save_header(model, "model.hpp", "model");
}
