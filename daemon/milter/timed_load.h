// A timed load on a milter.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "daemon/milter/milter_client.h"

namespace riddle {

/// The load ends at whichever bound comes first.
struct LoadBounds {
  std::size_t messages;
  std::chrono::seconds time;
  std::size_t connections;
};

struct LoadResult {
  std::size_t messages = 0;
  double seconds = 0;
  /// From MAIL to the last answer.
  double p50_ms = 0;
  double p99_ms = 0;
  double max_ms = 0;
  std::map<Action, std::size_t> answers;
};

/// Goes round `messages`. Throws Error as soon as any connection fails.
LoadResult run_load(const MilterTarget& target, std::span<const std::string> messages,
                    const LoadBounds& bounds);

}  // namespace riddle
