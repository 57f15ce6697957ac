#include "console/site/compile_limits.h"

#include <chrono>
#include <mutex>

#include "base/error.h"
#include "base/interruption.h"

namespace riddle::web {

void within_compile_limits(const std::function<void()>& compile) {
  constexpr std::chrono::seconds kTimeToCompile{45};
  constexpr std::chrono::seconds kTimeToWait{5};
  static std::timed_mutex turn;
  // ThreadSanitizer knows only the wait by this clock.
  const std::unique_lock lock(turn, std::chrono::system_clock::now() + kTimeToWait);
  if (!lock) fail("other rules are being compiled; try again in a minute");
  const auto deadline = std::chrono::steady_clock::now() + kTimeToCompile;
  try {
    const Interruptible limit([&] { return std::chrono::steady_clock::now() > deadline; });
    compile();
  } catch (const Interrupted&) {
    fail("the rules take over {} seconds to compile; use fewer or simpler regexes",
         kTimeToCompile.count());
  }
}

}  // namespace riddle::web
