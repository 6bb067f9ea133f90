// Networks of tests/reference, behind an interface that names nothing of the library. So they can
// be built for any target and with any flags, while their results are judged by ordinary code.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace subject {

using Floats = std::vector<float>;

/// The first values of the tensor of that name and size.
using Start = std::function<Floats(const std::string&, std::size_t)>;

struct Batch {
  Floats inputs;
  Floats targets;
  std::vector<int> labels;  ///< If there are any, they stand in place of the targets.
};

/// A model and its trainer.
struct Network {
  virtual ~Network() = default;
  [[nodiscard]] virtual Floats one_row(const Floats& row) const = 0;
  [[nodiscard]] virtual Floats predict(const Floats& inputs) const = 0;
  [[nodiscard]] virtual Floats jacobian(const Floats& row) const = 0;
  [[nodiscard]] virtual std::map<std::string, Floats> tensors() const = 0;
  virtual float step(const Batch& batch) = 0;
};

std::unique_ptr<Network> smooth(const Start& start);
std::unique_ptr<Network> wide_norms(const Start& start);
std::unique_ptr<Network> batch_norm(const Start& start);
std::unique_ptr<Network> wide(const Start& start);

}  // namespace subject
