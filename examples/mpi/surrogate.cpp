// Each rank owns a stretch of a field and never sees the rest. Together they learn all of it.
// Run it with: mpirun -n 2 mpi_surrogate
#include <cmath>
#include <cstdio>
#include <vector>

#include <typenet/mpi.hpp>
#include <typenet/typenet.hpp>

using namespace typenet;

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // Shards need not be the same size.
  const int count = 40 + 15 * rank;
  std::vector<double> positions;
  std::vector<double> field;
  for (int i = 0; i < count; ++i) {
    positions.push_back(2 * (rank + (i + 0.5) / count) / ranks - 1);
    field.push_back(std::sin(3 * positions.back()));
  }

  Model<Seq<Linear<1, 16>, Tanh, Linear<16, 1>>, double> model;
  Trainer local{model, MSE{}, Adam{.lr = 0.02}};
  Distributed trainer{local, MPI_COMM_WORLD};
  for (int step = 0; step < 1500; ++step) {
    trainer.step(positions, field);
  }

  const double left = model({-0.5})[0];
  const double right = model({0.5})[0];
  std::printf("rank %d: f(-0.5) = %.3f, f(0.5) = %.3f; sin(1.5) = %.3f\n", rank, left, right,
              std::sin(1.5));
  MPI_Finalize();
  return std::abs(left + std::sin(1.5)) < 0.05 && std::abs(right - std::sin(1.5)) < 0.05 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
