// A model that runs on a constant array, without copying it. `save_header` writes the source for
// one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include <typenet/model/model.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// A hash of the tensors' names and places, which tells one layout of a packed array from another.
constexpr std::uint64_t fingerprint(const auto& tensors) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](std::uint64_t value) { hash = (hash ^ value) * 0x100000001b3; };  // FNV-1a
  for (const protocol::Tensor& tensor : tensors) {
    for (const char letter : tensor.name.view()) {
      add(static_cast<unsigned char>(letter));
    }
    for (const std::size_t value : {tensor.rows, tensor.columns, tensor.extent, tensor.mark}) {
      add(value);
    }
    for (std::size_t part = 1; part <= 4; ++part) {
      add(tensor.position((tensor.rows - 1) / part, (tensor.columns - 1) / part));
    }
  }
  return hash;
}

/// The home (see `Owned`) of a model whose numbers lie in `Array`.
template <const auto& Array>
struct Embedded : Owned {
  template <class T, std::size_t N, bool Static>
  struct Storage {
    static_assert(std::size(Array) >= N, "the array is too short for this network");
    [[nodiscard]] TYPENET_INLINE static constexpr const T* data() { return Array; }
    /// `save_header` refuses numbers that are not finite.
    [[nodiscard]] static constexpr bool known_finite(auto /*examine*/) { return true; }
  };

  static constexpr std::string_view instruction_set() { return typenet::instruction_set; }
};

}  // namespace detail

/// Has the `const` members of `Model`, and holds nothing.
template <class Net, class T, class Home>
class ConstantModel : public detail::BasicModel<Net, T, true, Home> {
  static_assert(sizeof(detail::Mistake<Net>) > 0);

 public:
  constexpr ConstantModel() : ConstantModel::Basic{Home{}} {}

  /// The instruction set that it runs on.
  [[nodiscard]] static constexpr std::string_view instruction_set() {
    return Home::instruction_set();
  }
};

}  // namespace typenet::inline TYPENET_TARGET
