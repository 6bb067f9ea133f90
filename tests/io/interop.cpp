// The C++ side of python/interop.py.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <typenet/io/onnx.hpp>
#include <typenet/io/safetensors.hpp>

#include "networks.hpp"

namespace {

using namespace typenet;
namespace fs = std::filesystem;

// The feed-forward half of a transformer layer, under the names of its checkpoint.
using MiniLm = Seq<Named<"", Residual<Named<"intermediate.dense", Linear<384, 1536>>, GELU,
                                      Named<"output.dense", Linear<1536, 384>>>>,
                   Named<"output.LayerNorm", LayerNorm<384, 1e-12>>>;
using Gpt2 = Residual<Named<"ln_2", LayerNorm<768>>, Named<"mlp.c_fc", Linear<768, 3072>>, GELUTanh,
                      Named<"mlp.c_proj", Linear<3072, 768>>>;
using SmolLm = Residual<Named<"post_attention_layernorm", RMSNorm<576, 1e-5>>,
                        Named<"mlp", SwiGLU<576, 1536>>>;

using Small = Seq<Linear<8, 64>, Tanh, Linear<64, 2>>;
using Large = Seq<Linear<4096, 4096>, ReLU, Linear<4096, 4096>, ReLU, Linear<4096, 10>>;

using dsl::x;
using Expressions =
    Seq<Linear<4, 6>, Activation<where(x != 0, sin(x), 1) + cos(x) * (x >= 0) - expm1(-abs(x))>,
        Activation<log1p(square(x)) / sqrt(exp(x)) + log(max(x, 0.5)) - min(x, -x)>, Linear<6, 3>>;

// Prints a line of results for the tensor "inputs" in a file.
template <class M>
void print_results(const M& model, const fs::path& rows) {
  const auto inputs = read_tensor<typename M::Scalar>(rows, "inputs");
  std::vector<typename M::Scalar> outputs(inputs.size() / M::inputs * M::outputs);
  model.predict(inputs, outputs);
  for (const double value : outputs) std::printf("%.17g ", value);
  std::puts("");
}

// Saves in both formats. `start` gives the norms and scalings values of their own.
template <class M>
void save(const fs::path& stem, const fs::path& rows, const fs::path& start = {}) {
  M model{Seed{3}};
  if (!start.empty()) load_safetensors(model, start);
  model.lerp(M{Seed{4}}, 0.25);
  save_safetensors(model, stem.string() + ".safetensors");
  save_onnx(model, stem.string() + ".onnx");
  print_results(model, rows);
}

// getrusage would count the Python process that this one was forked from.
long peak_kilobytes() {
  std::ifstream status{"/proc/self/status"};
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  long kilobytes = 0;
  status >> kilobytes;
  return kilobytes;
}

// Prints the results, then the least processor time of a load in seconds, and the memory it adds.
template <class Net>
void load(const fs::path& path, const fs::path& rows, const SafetensorsOptions& options = {}) {
  Model<Net> model;
  const long before = peak_kilobytes();
  load_safetensors(model, path, options);
  const long added = peak_kilobytes() - before;
  double best = 1e9;
  for (int run = 0; run < 20; ++run) {
    const std::clock_t start = std::clock();
    load_safetensors(model, path, options);
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  print_results(model, rows);
  std::printf("%g %ld\n", best, added);
}

}  // namespace

// interop JOB FILE ROWS [WEIGHTS or PREFIX]
int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments, arguments + count);
  const fs::path path = words.at(2);
  const fs::path rows = words.at(3);
  const std::map<std::string, std::function<void()>> jobs{
      {"saved", [&] { save<Model<networks::Everything>>(path, rows, words.at(4)); }},
      {"saved_double", [&] { save<Model<networks::Everything, double>>(path, rows, words.at(4)); }},
      {"expressions", [&] { save<Model<Expressions>>(path, rows); }},
      {"small", [&] { load<Small>(path, rows); }},
      {"large", [&] { load<Large>(path, rows); }},
      {"bert",
       [&] { load<MiniLm>(path, rows, {.prefix = words.at(4), .ignore = {"attention.*"}}); }},
      {"gpt2",
       [&] {
         load<Gpt2>(
             path, rows,
             {.prefix = words.at(4), .ignore = {"attn.*", "ln_1.*"}, .transpose = {"*.weight"}});
       }},
      {"llama",
       [&] {
         load<SmolLm>(path, rows,
                      {.prefix = words.at(4), .ignore = {"self_attn.*", "input_layernorm.*"}});
       }},
  };
  jobs.at(words.at(1))();
}
