// The parts of Boost.Hana that the library uses.
#pragma once

// X11 defines `Bool` as a macro, and Hana has types of that name.
#pragma push_macro("Bool")
#undef Bool
#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/fold_left.hpp>
#pragma pop_macro("Bool")

#include <typenet/simd/target.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

namespace hana = boost::hana;

}  // namespace typenet::inline TYPENET_TARGET::detail
