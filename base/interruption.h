// Lets a long job on one thread be given up from outside, at the points where it waits.
#pragma once

#include <chrono>
#include <exception>
#include <functional>

namespace riddle {

/// No Error, so that nothing reports it as a fault of the input.
struct Interrupted : std::exception {};

/// While one exists, the thread that made it can be interrupted, and opens only regular files.
class Interruptible {
 public:
  static constexpr std::chrono::milliseconds kInterval{150};

  /// `must_stop` is called on this thread, at most once in each interval.
  explicit Interruptible(std::function<bool()> must_stop);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  static bool is_on();
  /// Throws Interrupted if the job must stop.
  static void check();

 private:
  std::function<bool()> must_stop_;
  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
};

}  // namespace riddle
