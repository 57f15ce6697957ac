// The daemon's log. Any thread may write to it, and a slow log never holds one up.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "daemon/outcome.h"

namespace riddle {

class Log {
 public:
  enum class Level : std::uint8_t { info, warning, error };

  Log();
  /// Waits for the lines that are still queued.
  ~Log();

  /// Each line of `text` is an entry of its own.
  void note(Level level, std::string_view text);
  void message(const Outcome& outcome);

 private:
  struct Backend;
  std::unique_ptr<Backend> backend_;
};

/// The outcome as `key=value` pairs on one line, whatever the mail held.
std::string to_log_line(const Outcome& outcome);

}  // namespace riddle
