// What one thread trains with: a workspace, gradients, and the passes that take rows through them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <typenet/core/buffer.hpp>
#include <typenet/graph/program.hpp>
#include <typenet/model/layout.hpp>
#include <typenet/train/gradients.hpp>
#include <typenet/train/objective.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

/// What a pass takes from its trainer.
template <class T>
struct Job {
  const T* weights;
  std::uint64_t key;
  const protocol::Team<T>* team = nullptr;
};

/// Runs passes on one thread. Its workspace has three parts: a copy of the inputs if they are
/// shuffled, the loss's scratch space, and the program's blocks. Sizes are in values per row.
template <class G, class T, class L>
class Worker {
  using Mode = protocol::Mode;
  using Inputs = RowView<const T, G::inputs>;

  template <std::size_t Node, graph::Gradients Wanted>
  using Run = Program<G, graph::Goal{Node, Wanted}>;
  template <Mode M>
  using Measured = Run<Objective<L, G>::node,
                       M == Mode::training ? graph::Gradients::of_weights : graph::Gradients::none>;
  template <class Dx>
  using Whole = Run<G::output, kernel::Wanted<Dx> ? graph::Gradients::of_weights_and_input
                                                  : graph::Gradients::of_weights>;

  static constexpr bool whole_batch = G::whole_batch;
  static constexpr std::size_t objective_room = protocol::footprint(G::inputs);
  static constexpr std::size_t program_room = objective_room + Objective<L, G>::room;
  static constexpr std::size_t room =
      program_room + std::max({Whole<Inputs>::room, Whole<kernel::Discard>::room,
                               Measured<Mode::training>::room, Measured<Mode::inference>::room});

 public:
  using Choice = Layouts<G, T, true, room, Whole<Inputs>::positions>;

  Gradients<G, T> gradients;

  /// Grows the workspace to `rows` rows if the network must train on a whole batch at once, as with
  /// `BatchNorm`. Other networks run in chunks of a fixed size, so this does nothing for them.
  void reserve(std::size_t rows) {
    if (whole_batch && rows > workspace_.size() / room) {
      if (rows > SIZE_MAX / 2 / sizeof(T) / room) {
        fail("there can be no room for a batch of %zu rows", rows);
      }
      workspace_ = Buffer<T>{room * round_up(rows, Choice::Many::group)};
    }
  }

  /// Returns the sum of the rows' losses. In training mode it also fills `gradients` with the
  /// gradients of `scale` times that sum.
  template <Mode M>
  TYPENET_NOINLINE double measure(const Job<T>& job, const L& loss, const auto& batch,
                                  double scale) {
    double total = 0;
    T* const to = M == Mode::training ? gradients.begin_pass(batch.count) : nullptr;
    each_chunk<M>(
        job, to, batch.count, [&](const auto& pass, std::size_t first, std::size_t count) {
          const auto rows = batch.part(first, count);
          const auto inner = pass.after(program_room);
          const auto x = Measured<M>::input(inner, rows.fetch(rows.all.inputs, pass.workspace));
          const auto y = Measured<M>::forward(inner, x);
          total += Objective<L, G>::measure(loss, pass.after(objective_room), y, rows, scale);
          if constexpr (M == Mode::training) {
            Measured<M>::backward(inner, x);
          }
        });
    return total;
  }

  TYPENET_NOINLINE void forward(const Job<T>& job, Inputs inputs, RowView<T, G::outputs> outputs) {
    each_chunk<Mode::training>(
        job, gradients.data(), inputs.count,
        [&](const auto& pass, std::size_t first, std::size_t count) {
          const auto inner = pass.after(program_room);
          transfer(outputs.part(first, count),
                   Whole<kernel::Discard>::forward(
                       inner, Whole<kernel::Discard>::input(inner, inputs.part(first, count))));
        });
  }

  template <class Dx>
  TYPENET_NOINLINE void backward_from(const Job<T>& job, Inputs inputs,
                                      RowView<const T, G::outputs> dy, Dx dx) {
    each_chunk<Mode::training>(job, gradients.begin_pass(inputs.count), inputs.count,
                               [&](const auto& pass, std::size_t first, std::size_t count) {
                                 const auto inner = pass.after(program_room);
                                 const auto x = Whole<Dx>::input(inner, inputs.part(first, count));
                                 transfer(dy.part(first, count), Whole<Dx>::forward(inner, x));
                                 if constexpr (kernel::Wanted<Dx>) {
                                   transfer(dx.part(first, count), Whole<Dx>::backward(inner, x));
                                 } else {
                                   Whole<Dx>::backward(inner, x);
                                 }
                               });
  }

 private:
  static constexpr std::size_t chunk = Choice::chunk(threshold::shortest_training_chunk);

  /// Calls `f(pass, first, count)` for each chunk of the rows. It calls `f` once even if there are
  /// no rows, because other threads or ranks may be waiting for this one in `Team::sum`.
  template <Mode M>
  TYPENET_INLINE void each_chunk(const Job<T>& job, T* to, std::size_t rows, auto f) {
    const auto run = [&]<class Layout>(Layout) TYPENET_FLATTEN {
      // Size the blocks for the rows at hand, so that a small batch stays compact in the cache.
      const std::size_t most = whole_batch && M == Mode::training ? rows : std::min(rows, chunk);
      const std::size_t capacity = round_up(most, Layout::group);
      std::size_t first = 0;
      do {
        f(protocol::Pass<Layout, M>{job.weights, workspace_.data(), capacity, to, job.key, first,
                                    job.team, gradients.doubtful()},
          first, std::min(capacity, rows - first));
        first += capacity;
      } while (first < rows);
    };
    if constexpr (M == Mode::training) {
      reserve(rows);
      if constexpr (Choice::across_rows && Choice::few >= Choice::Many::group * 3 / 8 &&
                    G::tensors.size() <= threshold::tensors_for_two_layouts) {
        if (rows <= Choice::few) {
          return run(typename Choice::Few{});
        }
      }
    }
    run(typename Choice::Many{});
  }

  Buffer<T> workspace_{room * chunk};
};

}  // namespace typenet::inline TYPENET_TARGET::detail
