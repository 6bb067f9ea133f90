// Runs on two ranks. Each compares itself with a trainer of its own that has all the rows.
#include <typenet/mpi.hpp>

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <span>
#include <vector>

#include <typenet/typenet.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "parallel/shared_batch.hpp"

using namespace typenet;

namespace {

int own_rank() {
  static const int rank = [] {
    MPI_Init(nullptr, nullptr);
    std::atexit([] { MPI_Finalize(); });
    int number = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &number);
    return number;
  }();
  return rank;
}

/// Rank 0 has the rows before `cut`, and rank 1 the rest.
std::span<const double> shard(const std::vector<double>& all, std::size_t cut) {
  const std::size_t at = cut * (all.size() / batch_rows);
  return own_rank() == 0 ? std::span{all}.first(at) : std::span{all}.subspan(at);
}

struct Ranks {
  CoupledModel model{Seed{own_rank()}};
  Trainer<CoupledModel, MSE, SGD> local{model, MSE{}, SGD{.lr = 0.1 + own_rank(), .momentum = 0.9}};
  Distributed<decltype(local)> trainer{local, MPI_COMM_WORLD};
};

}  // namespace

TEST_CASE_METHOD(Ranks, "shards of any size give the result of one process") {
  const std::size_t cut = GENERATE(0U, 1U, 300U, 1001U);
  CoupledModel expected{Seed{0}};
  Trainer alone{expected, MSE{}, SGD{.lr = 0.1, .momentum = 0.9}};
  for (int step = 0; step < 3; ++step) {
    CHECK(trainer.step(shard(inputs, cut), shard(targets, cut)) ==
          Approx(alone.step(inputs, targets)).epsilon(1e-12));
  }
  CHECK_THAT(state(model), Near(state(expected), 1e-12));
  CHECK(trainer.loss(shard(inputs, cut), shard(targets, cut)) ==
        Approx(alone.loss(inputs, targets)).epsilon(1e-12));
}

TEST_CASE("ranks train a network with branches and positions") {
  const std::size_t cut = GENERATE(0U, 300U);
  BranchedModel model{Seed{own_rank()}};
  Trainer local{model, MSE{}, SGD{.lr = 0.1}};
  Distributed trainer{local, MPI_COMM_WORLD};
  BranchedModel expected;
  Trainer alone{expected, MSE{}, SGD{.lr = 0.1}};
  for (int step = 0; step < 3; ++step) {
    trainer.step(shard(inputs, cut), shard(targets, cut));
    alone.step(inputs, targets);
  }
  CHECK_THAT(state(model), Near(state(expected), 1e-12));
}

TEST_CASE_METHOD(Ranks, "what goes wrong on one rank stops all of them the same way") {
  std::vector<double> spoilt = targets;
  spoilt.back() = std::numeric_limits<double>::quiet_NaN();
  CHECK(std::isnan(trainer.step(shard(inputs, 300), shard(spoilt, 300))));

  const std::size_t short_cut = own_rank() == 1 ? 301 : 300;
  CHECK(error_of([&] { trainer.step(shard(inputs, 300), shard(targets, short_cut)); }) ==
        "on rank 1, there are 701 rows of inputs but 700 of targets");

  const std::vector<double> none;
  CHECK(error_of([&] { trainer.step(none, none); }) == "there are no rows");
  CHECK(state(model) == state(CoupledModel{}));
}

TEST_CASE_METHOD(Ranks, "a step that would overflow is refused on all ranks") {
  local.optimizer().lr = 1e300;
  const Values weights(batch_rows, 1e100);
  CHECK(std::isnan(trainer.step(shard(inputs, 300), shard(targets, 300), shard(weights, 300))));
  CHECK(state(model) == state(CoupledModel{}));
}

TEST_CASE("an exception from a layer on one rank reaches all, and the communicator may be freed") {
  const int rank = own_rank();
  PickyModel model, expected;
  Trainer local{model, MSE{}, SGD{}};
  MPI_Comm ranks = MPI_COMM_NULL;
  CHECK_THAT(error_of([&] { Distributed{local, ranks}; }), contains("MPI_COMM_NULL"));
  MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &ranks);
  Distributed all{local, ranks};
  MPI_Comm_free(&ranks);

  Values spoilt = inputs;
  spoilt.back() = 1000;
  const auto message = "on rank 1, the value is too large";
  CHECK(error_of([&] { all.step(shard(spoilt, 300), shard(targets, 300)); }) == message);
  CHECK(error_of([&] { return all.loss(shard(spoilt, 300), shard(targets, 300)); }) == message);
  CHECK(all.step(shard(inputs, 300), shard(targets, 300)) ==
        Approx(Trainer{expected, MSE{}, SGD{}}.step(inputs, targets)).epsilon(1e-12));
}
