// LIBXSMM's generated kernels for the products, and Eigen for the rest.

#include <stdexcept>
#include <string>
#include <type_traits>

#include <libxsmm.h>

#include "eigen_entries.hpp"

namespace bench::eigen {
namespace {

libxsmm_smmfunction generate(int m, int n, int k, float keep, bool b_row_major) {
  const int b_stride = b_row_major ? n : k;
  const int flags = b_row_major ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE;
  const int prefetch = LIBXSMM_PREFETCH_NONE;
  const auto kernel =
      libxsmm_smmdispatch(m, n, k, &m, &b_stride, &m, nullptr, &keep, &flags, &prefetch);
  if (kernel == nullptr) throw std::runtime_error("LIBXSMM has no kernel for this shape");
  return kernel;
}

template <class A, int M = A::RowsAtCompileTime, int K = A::ColsAtCompileTime>
const float* column_major(const A& a) {
  if constexpr (A::IsRowMajor && M > 1) {
    static Matrix<M, K> copy;
    libxsmm_otrans(copy.data(), a.data(), sizeof(float), K, M, K, M);
    return copy.data();
  } else {
    return a.data();
  }
}

/// c = Keep c + a b.
template <int Keep, class C, class A, class B>
void multiply(C&& c, const A& a, const B& b) {
  using Result = std::remove_reference_t<C>;
  if constexpr (Result::IsRowMajor && Result::ColsAtCompileTime > 1) {
    multiply<Keep>(c.transpose(), b.transpose(), a.transpose());
  } else {
    static const auto kernel = generate(A::RowsAtCompileTime, B::ColsAtCompileTime,
                                        A::ColsAtCompileTime, Keep, B::IsRowMajor);
    kernel(column_major(a), b.data(), c.data());
  }
}

struct Generated {
  static constexpr const char* name = "gemm";
  static void add(auto& c, const auto& a, const auto& b) { multiply<1>(c, a, b); }
  static void set(auto& c, const auto& a, const auto& b) { multiply<0>(c, a, b); }
};

}  // namespace
}  // namespace bench::eigen

void enter(const bench::Problem& problem, bench::Contestant& contestant) {
  using namespace bench::eigen;
  contestant = {
      "LIBXSMM " + std::to_string(LIBXSMM_VERSION_MAJOR) + '.' +
          std::to_string(LIBXSMM_VERSION_MINOR),
      bench::Role::peer,
      {inference<Layout{1}, Generated>(problem), inference<Layout{64}, Generated>(problem),
       inference<Layout{256}, Generated>(problem),
       inference<Layout{64, Eigen::RowMajor}, Generated>(problem),
       training<Eigen::ColMajor, Generated>(problem),
       training<Eigen::RowMajor, Generated>(problem)}};
}
