// The daemon's log. Any thread may write to it, and a slow log never holds one up.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>

#include "daemon/decide/outcome.h"

namespace riddle {

class Log {
 public:
  enum class Level : std::uint8_t { info, warning, error };

  explicit Log(const LogSettings& settings);
  /// Waits a short while for the lines that are still queued.
  ~Log();

  /// Each line of `text` is an entry of its own.
  void note(Level level, std::string_view text);
  /// An error that may come in floods, of which one in ten seconds is kept.
  void complain(std::string_view text);
  void message(const Outcome& outcome);

  std::size_t dropped_lines() const;

 private:
  struct Backend;

  LogFormat format_;
  std::unique_ptr<Backend> backend_;
  std::atomic<std::chrono::steady_clock::time_point> quiet_until_{};
};

}  // namespace riddle
