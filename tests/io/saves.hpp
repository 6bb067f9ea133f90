// Every way to save a file, and a child process to save in.
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>
#include <string>

#include <typenet/io/header.hpp>
#include <typenet/io/onnx.hpp>
#include <typenet/io/plot.hpp>

#include "io/files.hpp"
#include "io/networks.hpp"

inline void save_weights(const fs::path& path) {
  typenet::save_safetensors(typenet::Model<networks::Mlp>{}, path);
}

inline constexpr std::array<void (*)(const fs::path&), 5> every_save{
    save_weights,
    [](const fs::path& path) {
      typenet::Model<networks::Mlp> model;
      save_checkpoint(typenet::Trainer{model, typenet::SGD{}}, path);
    },
    [](const fs::path& path) { save_onnx(typenet::Model<networks::Mlp>{}, path); },
    [](const fs::path& path) { save_header(typenet::Model<networks::Mlp>{}, path, "net"); },
    [](const fs::path& path) { typenet::plot::save(typenet::plot::Chart{}, path); },
};

// Runs `work` in a child process. Gives "done", "killed", or the message of what it threw.
inline std::string in_child(const std::function<void()>& work) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const pid_t child = fork();
  if (child == 0) {
    std::string outcome = "done";
    try {
      work();
    } catch (const std::exception& error) {
      outcome = error.what();
    }
    _exit(write(ends[1], outcome.data(), outcome.size()) < 0 ? 1 : 0);
  }
  close(ends[1]);
  int status = 0;
  waitpid(child, &status, 0);
  std::array<char, 1024> outcome{};
  CHECK(read(ends[0], outcome.data(), outcome.size() - 1) >= 0);
  close(ends[0]);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? "killed" : outcome.data();
}

// From now on this process may write only 100 bytes to a file.
inline void limit_file_size(void (*at_the_limit)(int)) {
  const rlimit limit{100, 100};
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, at_the_limit);
}

inline void kill_a_save(const fs::path& path) {
  CHECK(in_child([&] {
          limit_file_size([](int) { std::raise(SIGKILL); });
          save_weights(path);
        }) == "killed");
}
