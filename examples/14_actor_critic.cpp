// A soft actor-critic, on a task of one step. The actor gives the mean of its action and a learned
// log-std. The critic takes a state and an action, and predicts the reward. A third network wires
// the two together, so that no gradient is derived by hand.

#include <array>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include <typenet/typenet.hpp>

using namespace typenet;
using dsl::in;

using Actor = Seq<Linear<2, 16>, Tanh, Concat<Linear<16, 1>, Parameter<1>>>;
using Mean = Slice<0, 1>;
using LogStd = Slice<1, 2>;

using Critic = Seq<Inputs<Port<"state", 2>, Port<"action", 1>>, Linear<3, 32>, SiLU, Linear<32, 1>>;

// The actor is paid for its reward, and this much for its entropy, which grows with the log-std.
constexpr double temperature = 0.18;

// What the actor minimises. The gradient passes through the critic, which is frozen.
using Action = Combine<in<0> + exp(in<1>) * in<2>, Mean, LogStd, From<"noise">>;
using Cost = Seq<Inputs<Port<"state", 2>, Port<"noise", 1>>,                      //
                 From<"state">, Named<"actor", Actor>, Keep<"policy">,            //
                 Concat<From<"state">, Action>, Named<"critic", Frozen<Critic>>,  //
                 Combine<-in<0> - temperature * in<1>, Identity, Seq<From<"policy">, LogStd>>>;

float best_action(float a, float b) { return 0.5f * a - 0.3f * b; }

int main() {
  Model<Cost> cost;
  Model<Critic> critic;
  Trainer actor_trainer{cost, Loss<dsl::y>{}, Adam{.lr = 0.005}};
  Trainer critic_trainer{critic, MSE{}, Adam{.lr = 0.01}};

  std::mt19937 random{1};
  std::uniform_real_distribution<float> uniform{-1, 1};
  std::normal_distribution<float> normal;
  for (int step = 0; step < 1500; ++step) {
    std::vector<std::array<float, 3>> with_noise;
    std::vector<std::array<float, 3>> with_actions;
    std::vector<float> rewards;
    for (int row = 0; row < 32; ++row) {
      const auto [a, b, noise] =
          with_noise.emplace_back(std::array{uniform(random), uniform(random), normal(random)});
      const auto [mean, log_std] = hidden_values<"policy">(cost, {a, b, noise});
      const float action = mean + std::exp(log_std) * noise;
      const float miss = action - best_action(a, b);
      with_actions.push_back({a, b, action});
      rewards.push_back(-miss * miss);
    }
    critic_trainer.step(with_actions, rewards);
    copy_tensors<"critic", "">(cost, critic);
    actor_trainer.step(with_noise, rewards);  // This loss does not use its targets.
  }

  Model<Actor> actor;
  copy_tensors<"", "actor">(actor, cost);
  const std::array state{0.8f, -0.5f};
  const auto [mean, log_std] = actor(state);
  const auto [value] = critic(state, {mean + 0.5f});

  // The expected pay is -std^2 + temperature * log(std), which is greatest at this std.
  const double best_std = std::sqrt(temperature / 2);
  const float best_mean = best_action(state[0], state[1]);
  std::printf("mean %.2f (best %.2f), std %.2f (best %.2f)\n", mean, best_mean, std::exp(log_std),
              best_std);
  std::printf("the critic values a miss of 0.5 at %.2f (truly -0.25)\n", value);
  return std::abs(mean - best_mean) < 0.1 && std::abs(std::exp(log_std) - best_std) < 0.05 &&
                 std::abs(value + 0.25) < 0.1
             ? 0
             : 1;
}
