// A constant model whose code is compiled once for each instruction set, in files of its own.
#pragma once

#include <cstddef>
#include <string_view>

#include <typenet/model/constant.hpp>

namespace typenet::embedded {

/// The functions that one of those files defines. It is one type on every target, so any file can
/// call it.
template <class T>
struct Routines {
  template <class U>
  struct Rows {
    U* data;
    std::ptrdiff_t row_stride;
    std::ptrdiff_t column_stride;
  };

  std::string_view instruction_set;
  void (*outputs)(const T* weights, const T* input, T* output);
  void (*scores)(const T* weights, const T* input, T* output);
  void (*many)(const T* weights, std::size_t count, Rows<const T> inputs, Rows<T> outputs,
               std::size_t threads);
};

}  // namespace typenet::embedded

namespace typenet::inline TYPENET_TARGET::detail {

template <class Engine, class T>
void run_constant(const T* weights, const T* input, T* output) {
  Engine::one_call({weights, true}, input, output);
}

/// The routines of a model, on this file's instruction set.
template <AnyModel M>
consteval auto routines_of() {
  using T = typename M::Scalar;
  using G = typename M::Graph;
  using Whole = Inference<G, G::output, T>;
  const auto many = [](const T* weights, std::size_t count, auto x, auto y, std::size_t threads) {
    Whole::many({weights, true}, {x.data, count, x.row_stride, x.column_stride},
                {y.data, count, y.row_stride, y.column_stride}, threads);
  };
  return embedded::Routines<T>{instruction_set, run_constant<Whole, T>,
                               run_constant<Inference<G, scores_node<G>, T>, T>, many};
}

/// The home (see `Owned`) of a model whose numbers lie in `Array`, and which runs the routines that
/// `Chosen` returns.
template <const auto& Array, auto Chosen>
struct Dispatched : Embedded<Array> {
  template <class G, std::size_t Node, class T>
  struct Engine : Inference<G, Node, T> {
    template <std::size_t Lanes = 0>
    static constexpr void one(WeightArray<T> weights, typename Engine::Inputs x,
                              typename Engine::Outputs y) {
      if constexpr (Lanes == 1) {
        Inference<G, Node, T>::template one<1>(weights, x, y);
      } else {
        one_call(weights, x.data, y.data);
      }
    }

    static void one_call(WeightArray<T> weights, const T* x, T* y) {
      (Node == G::output ? Chosen().outputs : Chosen().scores)(weights.data, x, y);
    }

    static void many(WeightArray<T> weights, typename Engine::Inputs x, typename Engine::Outputs y,
                     std::size_t threads) {
      Chosen().many(weights.data, x.count, {x.data, x.row_stride, x.column_stride},
                    {y.data, y.row_stride, y.column_stride}, threads);
    }
  };

  static std::string_view instruction_set() { return Chosen().instruction_set; }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
