// Shows the progress of `fit` on stderr: a bar on a terminal, and otherwise one line per epoch.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <optional>

#include <typenet/train/history.hpp>

namespace typenet::inline TYPENET_TARGET::detail {

class Progress {
 public:
  Progress(int epochs, std::size_t rows) : epochs_{epochs}, rows_{rows} {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  ~Progress() {
    if (line_open_) {
      std::fputc('\n', stderr);
    }
  }

  void during(int epoch, std::size_t rows_done, double loss) {
    // Reading the clock can take longer than a step.
    if (terminal_ && ++calls_ % 16 == 0 && seconds() >= shown_ + interval) {
      show(epoch, rows_done, loss, {});
    }
  }

  void after(const Epoch& epoch, bool last) {
    if (!terminal_ || last || seconds() >= shown_ + interval) {
      show(epoch.index, rows_, epoch.loss, epoch.validation_loss);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double interval = 0.1;
  static constexpr int bar_width = 12;

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  void show(int epoch, std::size_t rows_done, double loss, std::optional<double> validation_loss) {
    shown_ = seconds();
    validation_loss_ = validation_loss ? validation_loss : validation_loss_;
    const double done = static_cast<double>(rows_) * epoch + static_cast<double>(rows_done);
    const double share = done / (static_cast<double>(rows_) * epochs_);
    if (terminal_) {
      const int filled = static_cast<int>(share * bar_width);
      std::fprintf(stderr, "\r[%.*s%*s] ", filled, "============", bar_width - filled, "");
    }
    std::fprintf(stderr, "epoch %d/%d  loss %.4g", epoch + 1, epochs_, loss);
    if (validation_loss_) {
      std::fprintf(stderr, "  val %.4g", *validation_loss_);
    }
    const double speed = done / shown_;
    const bool millions = speed >= 1e6;
    std::fprintf(stderr, "  %.3g%c rows/s  %.0f s left%s", speed / (millions ? 1e6 : 1e3),
                 millions ? 'M' : 'k', shown_ * (1 - share) / share, terminal_ ? "\x1b[K" : "\n");
    line_open_ = terminal_;
  }

  int epochs_;
  std::size_t rows_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  bool line_open_ = false;
  Clock::time_point start_ = Clock::now();
  double shown_ = 0;
  std::size_t calls_ = 0;
  std::optional<double> validation_loss_;
};

}  // namespace typenet::inline TYPENET_TARGET::detail
