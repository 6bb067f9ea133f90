// Eigen with fixed sizes, in each layout that can win.

#include <string>
#include <vector>

#include "eigen_entries.hpp"

namespace bench::eigen {
namespace {

using Eigen::ColMajor;
using Eigen::RowMajor;

template <bool Narrow>
std::vector<Entry> entries(const Problem& problem) {
  std::vector all{inference<Layout{1}, Packed>(problem),
                  inference<Layout{1, ColMajor, RowMajor}, Packed>(problem),
                  inference<Layout{64}, Packed>(problem),
                  inference<Layout{256}, Packed>(problem),
                  inference<Layout{256, RowMajor}, Packed>(problem),
                  training<ColMajor, Packed>(problem),
                  training<RowMajor, Packed>(problem)};
  if constexpr (Narrow) {
    all.insert(all.end(),
               {inference<Layout{1}, Lazy>(problem), inference<Layout{64, RowMajor}, Lazy>(problem),
                training<RowMajor, Lazy>(problem)});
  }
  return all;
}

std::string version() {
#ifdef EIGEN_VERSION_STRING
  return std::to_string(EIGEN_MAJOR_VERSION) + "." + std::to_string(EIGEN_MINOR_VERSION);
#else
  return "3." + std::to_string(EIGEN_MAJOR_VERSION);
#endif
}

}  // namespace
}  // namespace bench::eigen

void enter(const bench::Problem& problem, bench::Contestant& contestant) {
  using namespace bench::eigen;
  contestant = {"Eigen " + version(), bench::Role::peer, entries<narrow>(problem)};
}
