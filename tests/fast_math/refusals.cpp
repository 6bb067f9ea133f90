#include "refusals.hpp"

#include <array>
#include <span>

#include <typenet/io/header.hpp>
#include <typenet/io/safetensors.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

namespace {

using Net = Linear<21, 1>;

std::string message_of(auto action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

Model<Net> ending_in(float weight) {
  std::array<float, 21> weights{};
  weights.back() = weight;
  Model<Net> model;
  model.set<"weight">(weights);
  return model;
}

}  // namespace

std::string fast::load(const std::string& bytes) {
  Model<Net> model;
  return message_of([&] { load_safetensors(model, std::as_bytes(std::span{bytes})); });
}

std::string fast::load_halved(const std::string& bytes) {
  Model<Net, BFloat16> model;
  return message_of([&] { load_safetensors(model, std::as_bytes(std::span{bytes})); });
}

std::string fast::save_safetensors(float weight, const std::string& path) {
  return message_of([&] { typenet::save_safetensors(ending_in(weight), path); });
}

std::string fast::save_header(float weight, const std::string& path) {
  return message_of([&] { typenet::save_header(ending_in(weight), path, "net"); });
}

std::string fast::fit(float x, double lr, double max_grad_norm) {
  Model<Linear<1, 1>> model;
  return message_of([&] {
    Trainer{model, MSE{}, SGD{.lr = lr}}.fit(std::array{x}, std::array{0.0F},
                                             {.max_grad_norm = max_grad_norm});
  });
}

std::string fast::calibrate(float x) {
  Model<Standardize<1>> model;
  return message_of([&] { model.calibrate(std::array{0.0F, x}); });
}
