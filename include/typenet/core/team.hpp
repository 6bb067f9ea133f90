#pragma once

#include <cstddef>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

/// The threads or processes among which a batch is divided, as one of them sees it.
template <class T>
class Team {
 public:
  Team(std::size_t first, std::size_t all) : first_row{first}, rows{all} {}

  /// Replaces each member's values, a whole number of lines, by their sum. All members call it.
  virtual void sum(T* values, std::size_t count) const = 0;

  std::size_t first_row;  ///< Where this member's rows begin in the batch.
  std::size_t rows;       ///< Of the whole batch.

 protected:
  ~Team() = default;
};

}  // namespace typenet::inline TYPENET_TARGET::protocol
