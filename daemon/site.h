#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "daemon/outcome.h"
#include "daemon/policy.h"

namespace riddle {

/// What all connections share.
struct Site {
  CurrentPolicy policy;
  /// Called from any thread.
  std::function<void(const Outcome&)> report;
  /// While set, new messages get a temporary failure.
  std::atomic<bool> draining = false;
  std::atomic<std::size_t> open_messages = 0;
};

}  // namespace riddle
