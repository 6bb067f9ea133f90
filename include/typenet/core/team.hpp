#pragma once

#include <cstddef>

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::protocol {

/// The threads or processes among which a batch is divided, as one of them sees it.
template <class T>
class Team {
 public:
  Team(std::size_t first, std::size_t all) : first_row{first}, rows{all} {}

  /// Replaces each of the `count` values by its sum over all members. Every member must call this,
  /// and `count` must be a multiple of 16.
  virtual void sum(T* values, std::size_t count) const = 0;

  std::size_t first_row;  ///< Where this member's rows begin in the batch.
  std::size_t rows;       ///< The number of rows in the whole batch.

 protected:
  ~Team() = default;
};

}  // namespace typenet::inline TYPENET_TARGET::protocol

namespace typenet::inline TYPENET_TARGET::detail {

/// Adapts a team for a layer that sees each row of the batch as `positions` rows of its own.
template <class T>
class TeamOfPositions final : public protocol::Team<T> {
 public:
  /// `whole` may be null, but then the object must not be used.
  TeamOfPositions(const protocol::Team<T>* whole, std::size_t positions)
      : protocol::Team<T>{whole == nullptr ? 0 : whole->first_row * positions,
                          whole == nullptr ? 0 : whole->rows * positions},
        whole_{whole} {}

  void sum(T* values, std::size_t count) const override { whole_->sum(values, count); }

 private:
  const protocol::Team<T>* whole_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
