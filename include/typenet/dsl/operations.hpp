// The primitive operations of an expression. In each, `value` computes the result on packs.
// `partial` or `partials` gives the derivative by each operand as an expression, in which `self`
// stands for the operation's own result.
#pragma once

#include <array>
#include <numbers>
#include <string_view>
#include <utility>

#include <typenet/dsl/expression.hpp>
#include <typenet/simd/exponential.hpp>
#include <typenet/simd/logarithm.hpp>
#include <typenet/simd/trigonometry.hpp>

namespace typenet::inline TYPENET_TARGET::dsl::tree {

struct Negate {
  static constexpr std::string_view name = "-";
  TYPENET_INLINE static constexpr auto value(auto a) { return -a; }
  static constexpr auto partial(auto /*self*/, auto /*a*/) { return Number{-1}; }
};

struct Abs {
  static constexpr std::string_view name = "abs";
  TYPENET_INLINE static constexpr auto value(auto a) { return abs(a); }
  static constexpr auto partial(auto /*self*/, auto a) {
    return where(a > 0, 1, where(a < 0, -1, 0));
  }
};

struct Square {
  static constexpr std::string_view name = "square";
  TYPENET_INLINE static constexpr auto value(auto a) { return square(a); }
  static constexpr auto partial(auto /*self*/, auto a) { return 2 * a; }
};

struct Sqrt {
  static constexpr std::string_view name = "sqrt";
  TYPENET_INLINE static constexpr auto value(auto a) { return sqrt(a); }
  static constexpr auto partial(auto self, auto /*a*/) { return 0.5 / self; }
};

struct Exp {
  static constexpr std::string_view name = "exp";
  TYPENET_INLINE static constexpr auto value(auto a) { return exp(a); }
  static constexpr auto partial(auto self, auto /*a*/) { return self; }
};

struct Expm1 {
  static constexpr std::string_view name = "expm1";
  TYPENET_INLINE static constexpr auto value(auto a) { return expm1(a); }
  static constexpr auto partial(auto self, auto /*a*/) { return self + 1; }
};

/// `Expm1` for a branch that is chosen only where the operand is not positive.
struct Expm1OfNegative : Expm1 {
  TYPENET_INLINE static constexpr auto value(auto a) { return expm1_of_negative(a); }
};

/// Clamps its operand to [-Limit, Limit], so that powers of it cannot overflow. Use it only inside
/// a function that is flat beyond those limits, since its own derivative is taken to be 1
/// everywhere.
template <int Limit>
struct Within {
  static constexpr int limit = Limit;
  TYPENET_INLINE static constexpr auto value(auto a) { return at_most(at_least(a, -Limit), Limit); }
  static constexpr auto partial(auto /*self*/, auto /*a*/) { return Number{1}; }
};

struct Log {
  static constexpr std::string_view name = "log";
  TYPENET_INLINE static constexpr auto value(auto a) { return log(a); }
  static constexpr auto partial(auto /*self*/, auto a) { return 1 / a; }
};

struct Log1p {
  static constexpr std::string_view name = "log1p";
  TYPENET_INLINE static constexpr auto value(auto a) { return log1p(a); }
  static constexpr auto partial(auto /*self*/, auto a) { return 1 / (1 + a); }
};

struct Tanh {
  static constexpr std::string_view name = "tanh";
  TYPENET_INLINE static constexpr auto value(auto a) { return tanh(a); }
  static constexpr auto partial(auto self, auto /*a*/) { return 1 - square(self); }
};

struct Sigmoid {
  static constexpr std::string_view name = "sigmoid";
  TYPENET_INLINE static constexpr auto value(auto a) { return sigmoid(a); }
  static constexpr auto partial(auto self, auto /*a*/) { return self * (1 - self); }
};

struct Softplus {
  static constexpr std::string_view name = "softplus";
  TYPENET_INLINE static constexpr auto value(auto a) { return softplus(a); }
  static constexpr auto partial(auto /*self*/, auto a) { return sigmoid(a); }
};

struct Erf {
  static constexpr std::string_view name = "erf";
  TYPENET_INLINE static constexpr auto value(auto a) { return erf(a); }
  static constexpr auto partial(auto /*self*/, auto a) {
    return 2 * std::numbers::inv_sqrtpi * exp(-square(make<Within<30>>(a)));
  }
};

struct Sin {
  static constexpr std::string_view name = "sin";
  TYPENET_INLINE static constexpr auto value(auto a) { return sin(a); }
  static constexpr auto partial(auto /*self*/, auto a) { return cos(a); }
};

struct Cos {
  static constexpr std::string_view name = "cos";
  TYPENET_INLINE static constexpr auto value(auto a) { return cos(a); }
  static constexpr auto partial(auto /*self*/, auto a) { return -sin(a); }
};

struct Add {
  static constexpr std::string_view name = "+";
  TYPENET_INLINE static constexpr auto value(auto a, auto b) { return a + b; }
  static constexpr auto partials(auto /*self*/, auto /*a*/, auto /*b*/) {
    return std::array{Number{1}, Number{1}};
  }
};

struct Subtract {
  static constexpr std::string_view name = "-";
  TYPENET_INLINE static constexpr auto value(auto a, auto b) { return a - b; }
  static constexpr auto partials(auto /*self*/, auto /*a*/, auto /*b*/) {
    return std::array{Number{1}, Number{-1}};
  }
};

struct Multiply {
  static constexpr std::string_view name = "*";
  TYPENET_INLINE static constexpr auto value(auto a, auto b) { return a * b; }
  static constexpr auto partials(auto /*self*/, auto a, auto b) { return std::pair{b, a}; }
};

struct Divide {
  static constexpr std::string_view name = "/";
  TYPENET_INLINE static constexpr auto value(auto a, auto b) { return a / b; }
  static constexpr auto partials(auto self, auto /*a*/, auto b) {
    return std::pair{make<Divide>(1, b), -self / b};
  }
};

// `Max` and `Min` choose one operand, which gets the whole gradient. At a tie the second gets it.
// `value` passes on a NaN in the first operand, and `evaluate` passes on one in the second.
struct Max {
  static constexpr std::string_view name = "max";
  TYPENET_INLINE static constexpr auto value(auto a, auto b) { return at_least(a, b); }
  static constexpr auto chose_first(auto self, auto b) { return self > b; }
};

struct Min {
  static constexpr std::string_view name = "min";
  TYPENET_INLINE static constexpr auto value(auto a, auto b) { return at_most(a, b); }
  static constexpr auto chose_first(auto self, auto b) { return self < b; }
};

struct Where {
  static constexpr std::string_view name = "where";
};

// When a comparison is used as a number, it is 1 or 0 and its derivative is zero.
struct Less {
  static constexpr std::string_view name = "<";
  TYPENET_INLINE static constexpr auto holds(auto a, auto b) { return a < b; }
};

struct LessEqual {
  static constexpr std::string_view name = "<=";
  TYPENET_INLINE static constexpr auto holds(auto a, auto b) { return a <= b; }
};

struct Equal {
  static constexpr std::string_view name = "==";
  TYPENET_INLINE static constexpr auto holds(auto a, auto b) { return a == b; }
};

struct NotEqual {
  static constexpr std::string_view name = "!=";
  TYPENET_INLINE static constexpr auto holds(auto a, auto b) { return a != b; }
};

template <class Op>
concept Comparison = requires { Op::holds(0, 0); };

template <class Op>
concept Choice = std::same_as<Op, Max> || std::same_as<Op, Min>;

}  // namespace typenet::inline TYPENET_TARGET::dsl::tree
