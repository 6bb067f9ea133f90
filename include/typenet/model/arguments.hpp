// Whether what is passed as a model is one, and one whose weights can be written.
#pragma once

#include <concepts>
#include <type_traits>

#include <typenet/model/model.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

template <class Net, class T, bool Static>
void owns_its_weights(BasicModel<Net, T, Static, Owned>& model);

/// The type in `compile_error` that says why `M` is not a model whose weights can be written.
template <class M>
using NotWritable = std::conditional_t<
    requires(M& model) { owns_its_weights(model); }, NoMistake,
    std::conditional_t<AnyModel<std::remove_const_t<M>>, compile_error::ConstModel<M>,
                       compile_error::NotAModel<M>>>;

template <class M>
concept WritableModel = std::same_as<NotWritable<M>, NoMistake>;

/// The first parameter of a last-resort overload of a function that takes a model. A network, or a
/// model that the function cannot take, converts to it, and so gives one short error.
struct WrongModel {
  template <class M>
    requires(AnyLayer<M> || AnyModel<M>)
  WrongModel(const M& /*given*/) {
    static_assert(sizeof(NotWritable<const M>) > 0);
  }
};

}  // namespace typenet::inline TYPENET_TARGET::detail
