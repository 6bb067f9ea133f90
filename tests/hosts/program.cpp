// Uses each part of the library that meets the operating system, or a name that a host might define
// as a macro. checks.sh compiles it after the host's headers and all of typenet's.
#include <iostream>
#include <vector>

#include <typenet/inspect/fold.hpp>
#include <typenet/inspect/health.hpp>
#include <typenet/inspect/summary.hpp>
#include <typenet/io/header.hpp>
#include <typenet/io/onnx.hpp>
#include <typenet/io/plot.hpp>
#include <typenet/io/safetensors.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

void use_typenet(const std::vector<float>& x, const std::vector<float>& y) {
  Model<Seq<Standardize<2>, Linear<2, 5>, BatchNorm<5>, ELU<>, Linear<5, 1>, Sigmoid>> model;
  Trainer trainer{model, BinaryCrossEntropy{}, Adam{}};
  const History history = trainer.fit(x, y, {.progress = true});
  std::cout << summary(fold(model)) << health(trainer, x, y) << onnx_type("model.onnx");

  plot::save({plot::boundary(model, x, y), plot::history(history)}, "fit.svg");
  save_onnx(model, "model.onnx");
  load_onnx(model, "model.onnx");
  save_safetensors(model, "model.safetensors");
  load_safetensors(model, "model.safetensors");
  save_checkpoint(trainer, "checkpoint.safetensors");
  load_checkpoint(trainer, "checkpoint.safetensors");
  save_header(model, "model.hpp", "model");
}
