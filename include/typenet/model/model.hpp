// A network with weights.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

#include <typenet/core/overlap.hpp>
#include <typenet/layer/softmax.hpp>
#include <typenet/model/calibrate.hpp>
#include <typenet/model/inference.hpp>
#include <typenet/model/initialize.hpp>
#include <typenet/model/mix.hpp>
#include <typenet/model/ports.hpp>
#include <typenet/model/storage.hpp>
#include <typenet/model/tensor_view.hpp>

namespace typenet::inline TYPENET_TARGET {
namespace detail {

/// The node whose result `classify` compares. A last softmax would not change which is largest.
template <class G>
inline constexpr std::size_t scores_node =
    AnySoftmax<typename G::Last> && G::last_takes_one_row ? G::before_last : G::output;

/// A model's *home* says where its numbers lie and what runs on them. This is that of a model which
/// owns them.
struct Owned {
  template <class T, std::size_t N, bool Static>
  using Storage =
      std::conditional_t<Static || N * sizeof(T) <= small_model_bytes, InPlace<T, N>, OnHeap<T, N>>;
  template <class G, std::size_t Node, class T>
  using Engine = Inference<G, Node, T>;
};

template <class T>
concept Storable = simd::Real<T> || std::same_as<T, BFloat16>;

/// The number type of rows and results, when weights are stored as `Stored`.
template <Storable Stored>
using ScalarOf = std::conditional_t<simd::Real<Stored>, Stored, float>;

/// `T`, or `float` if `T` is no number type, so that this mistake causes no further errors.
template <class T>
using StorableOrFloat = std::conditional_t<Storable<T>, T, float>;

template <class Net, class T>
using ModelMistake = std::conditional_t<Storable<T>, Mistake<Net>, compile_error::NumberType<T>>;

/// The members of `Model` and, with `Static`, of `StaticModel`.
template <class Network, Storable Stored, bool Static, class Home = Owned>
class BasicModel : public CallWithPorts<BasicModel<Network, Stored, Static, Home>, ScalarOf<Stored>,
                                        PortSizes<Graph<Network>>> {
  using T = ScalarOf<Stored>;

 public:
  using Basic = BasicModel;
  using Net = Network;
  using Number = Stored;
  using Scalar = T;  ///< The number type of rows and results.
  using Graph = std::conditional_t<simd::Real<Stored>, detail::Graph<Net>,
                                   InFormat<detail::Graph<Net>, format_of<Stored>>>;

  static constexpr std::size_t inputs = Graph::inputs;
  static constexpr std::size_t outputs = Graph::outputs;
  static constexpr const auto& tensors = Graph::tensors;
  static constexpr std::size_t parameter_count = values_with(protocol::Role::trained, tensors);

  /// Whether one row is too large for the stack, so that each call of inference allocates.
  static constexpr bool allocates = Inference<Graph, Graph::output, T>::allocates;

  constexpr BasicModel() : BasicModel{Seed{}} {}
  constexpr explicit BasicModel(Seed seed) { start<T>(tensors, storage_.data(), seed); }

  template <class U, bool OtherStatic, class OtherHome>
  constexpr explicit BasicModel(const BasicModel<Net, U, OtherStatic, OtherHome>& other) {
    convert(other.tensors, other.packed().data(), tensors, storage_.data());
  }

  /// Sets every `Linear` anew.
  template <init::Scheme Scheme>
  constexpr void initialize(Scheme /*scheme*/, Seed seed = {}) {
    draw<Scheme, T>(tensors, storage_.data(), seed);
  }

  using BasicModel::CallWithPorts::operator();

  /// Computes one row, which is a contiguous range or a braced list.
  template <class Row>
  TYPENET_INLINE constexpr std::array<T, outputs> operator()(const Row& row) const {
    return run<Graph::output>(one_row<ValidNetwork<Net>, T, inputs>(row));
  }
  template <std::size_t N>
  TYPENET_INLINE constexpr std::array<T, outputs> operator()(const T (&row)[N]) const {
    return run<Graph::output>(one_row<ValidNetwork<Net>, T, inputs>(row));
  }

  template <class Inputs, class Outputs>
  void predict(const Inputs& input_rows, Outputs&& output_rows, Threads threads = {}) const {
    if constexpr (ValidNetwork<Net>) {
      const auto from = as_rows<const T, inputs, compile_error::InputWidth>(input_rows, "inputs");
      const auto to = as_rows<T, outputs, compile_error::OutputWidth>(output_rows, "outputs");
      same_row_count<Inputs, inputs, Outputs, outputs>();
      expect_apart(from, to, "outputs");
      Engine<Graph::output>::many(weight_array(), from, to, checked(threads));
    }
  }

  /// The index of the first largest output; with one output, whether it is at least 0.5.
  template <class Row>
  [[nodiscard]] constexpr std::size_t classify(const Row& row) const {
    return class_of(one_row<ValidNetwork<Net>, T, inputs>(row));
  }
  template <std::size_t N>
  [[nodiscard]] constexpr std::size_t classify(const T (&row)[N]) const {
    return class_of(one_row<ValidNetwork<Net>, T, inputs>(row));
  }

  /// The derivatives at one row, as j[output][input].
  template <class Row>
  [[nodiscard]] std::array<std::array<T, inputs>, outputs> jacobian(const Row& row) const {
    std::array<std::array<T, inputs>, outputs> result;
    jacobian(row, result);
    return result;
  }
  template <std::size_t N>
  [[nodiscard]] auto jacobian(const T (&row)[N]) const {
    return jacobian(std::span{row});
  }

  template <class Row, class Out>
  void jacobian(const Row& row, Out&& out) const {
    if constexpr (ValidNetwork<Net>) {
      const auto to = as_rows<T, inputs, compile_error::InputWidth>(out, "derivatives");
      same_row_count<std::array<T, outputs>, 1, Out, inputs>();
      if (to.count != outputs) {
        fail("the Jacobian has %zu values but there is room for %zu", outputs * inputs,
             to.count * inputs);
      }
      std::array<T, inputs> point;  // A copy, so that `out` may overlap the row.
      std::copy_n(one_row<true, T, inputs>(row), inputs, point.data());
      Engine<Graph::output>::jacobian(storage_.data(), point.data(), to);
    }
  }
  template <std::size_t N, class Out>
  void jacobian(const T (&row)[N], Out&& out) const {
    jacobian(std::span{row}, out);
  }

  template <Literal Name>
  [[nodiscard]] constexpr auto get() const {
    static_assert(sizeof(typename Lookup<Net, Name>::Check) > 0);
    return view_tensor<Net, Graph, Name>(storage_.data());
  }

  /// Sets a tensor in row-major order, from a flat range, a range of rows or a braced list.
  template <Literal Name, class Values>
  constexpr void set(const Values& values) {
    static_assert(sizeof(typename Lookup<Net, Name>::Check) > 0);
    assign_tensor<Net, Graph, Name>(storage_.data(), values);
  }
  template <Literal Name, std::size_t N>
  constexpr void set(const T (&values)[N]) {
    static_assert(sizeof(typename Lookup<Net, Name>::Check) > 0);
    assign_tensor<Net, Graph, Name>(storage_.data(), values);
  }

  template <Literal Name, std::size_t Rows, std::size_t Columns>
  constexpr void set(const T (&values)[Rows][Columns]) {
    static_assert(sizeof(typename Lookup<Net, Name>::Check) > 0);
    assign_tensor<Net, Graph, Name>(storage_.data(), values);
  }

  /// Moves every tensor the share `tau` of the way to `other`'s.
  template <bool OtherStatic, class OtherHome>
  void lerp(const BasicModel<Net, Stored, OtherStatic, OtherHome>& other, double tau) {
    detail::lerp<T>(tensors, storage_.data(), other.packed().data(), tau);
  }

  /// Fits each `Standardize` and `MinMax`, and with targets a last `Rescale`.
  template <class Inputs>
  void calibrate(const Inputs& input_rows) {
    if constexpr (ValidNetwork<Net>) {
      detail::calibrate<Graph, T>(
          storage_.data(),
          as_rows<const T, inputs, compile_error::InputWidth>(input_rows, "inputs"), {},
          Refit::all);
    }
  }
  template <class Inputs, class Targets>
  void calibrate(const Inputs& input_rows, const Targets& target_rows) {
    if constexpr (std::integral<typename RowTraits<const Targets>::Value> &&
                  !Rescales<typename Graph::Last>) {
      expect_rows(as_rows<const T, inputs, compile_error::InputWidth>(input_rows, "inputs").count,
                  std::size(target_rows), "labels");
      calibrate(input_rows);
    } else if constexpr (ValidNetwork<Net>) {
      const auto from = as_rows<const T, inputs, compile_error::InputWidth>(input_rows, "inputs");
      const auto to = as_rows<const T, outputs, compile_error::TargetWidth>(target_rows, "targets");
      same_row_count<Inputs, inputs, Targets, outputs>();
      expect_rows(from.count, to.count, "targets");
      detail::calibrate<Graph>(storage_.data(), from, to, Refit::all);
    }
  }

  /// All numbers as they lie in memory, padding included. `tensors` tells which is which.
  [[nodiscard]] constexpr std::span<const T, Graph::extent> packed() const {
    return std::span<const T, Graph::extent>{storage_.data(), Graph::extent};
  }

  /// Calls `change` with a pointer to those numbers, to write through until it returns.
  constexpr void rewrite(std::invocable<T*> auto change) { change(storage_.data()); }

  /// The same numbers, in the form that the library's own passes take.
  [[nodiscard]] TYPENET_INLINE constexpr WeightArray<T> weight_array() const {
    if constexpr (may_skip_zeros<T>(tensors)) {
      return {storage_.data(), storage_.known_finite([](const T* values) {
                return tensors_are_finite(tensors, values);
              })};
    } else {
      return storage_.data();
    }
  }

 protected:
  /// This constructor is for a home that already holds the numbers.
  constexpr explicit BasicModel(Home /*home*/) {}

 private:
  template <std::size_t Node>
  using Engine = typename Home::template Engine<Graph, Node, T>;

  template <std::size_t Node>
  TYPENET_INLINE constexpr std::array<T, outputs> run(const T* row) const {
    std::array<T, outputs> result{};
    if constexpr (ValidNetwork<Net>) {
      using Run = Engine<Node>;
      if constexpr (Static) {
        if (std::is_constant_evaluated()) {
          Run::template one<1>(storage_.data(), {row}, {result.data()});
          return result;
        }
      }
      if constexpr (parameter_count <= threshold::inlined_parameters) {
        Run::one(storage_.data(), {row}, {result.data()});
      } else {
        Run::one_call(weight_array(), row, result.data());
      }
    }
    return result;
  }

  constexpr std::size_t class_of(const T* row) const {
    using Last = typename Graph::Last;
    static_assert(
        outputs > 1 || Computes<Last, Sigmoid> || Computes<Last, Step> || !ValidNetwork<Net>,
        "to classify with one output, the network must end in Sigmoid or Step");
    const auto scores = run<scores_node<Graph>>(row);
    if constexpr (outputs == 1) {
      return scores[0] >= T{0.5} ? 1 : 0;
    }
    return static_cast<std::size_t>(std::max_element(scores.begin(), scores.end()) -
                                    scores.begin());
  }

  typename Home::template Storage<T, Graph::extent, Static> storage_;
};

}  // namespace detail

/// A value that is safe as a local variable: small ones live in place, large ones on the heap.
template <class Net, class T = float>
class Model : public detail::BasicModel<Net, detail::StorableOrFloat<T>, false> {
  static_assert(sizeof(detail::ModelMistake<Net, T>) > 0);

 public:
  using detail::BasicModel<Net, detail::StorableOrFloat<T>, false>::BasicModel;
};

/// A model that always lives in place, and works in constant expressions.
template <class Net, class T = float>
class StaticModel : public detail::BasicModel<Net, detail::StorableOrFloat<T>, true> {
  static_assert(sizeof(detail::ModelMistake<Net, T>) > 0);

 public:
  using detail::BasicModel<Net, detail::StorableOrFloat<T>, true>::BasicModel;
};

template <class M>
concept AnyModel = std::derived_from<M, typename M::Basic>;

}  // namespace typenet::inline TYPENET_TARGET
