#include "base/clock.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "base/strings.h"

namespace riddle {

std::string local_time(std::time_t time) {
  return fmt::format("{:%Y-%m-%d %H:%M}", fmt::localtime(time));
}

std::string rough_duration(std::time_t seconds) {
  constexpr std::time_t kHour = 3600;
  if (seconds >= 2 * kSecondsPerDay) return count_of(seconds / kSecondsPerDay, "day");
  if (seconds >= 2 * kHour) return count_of(seconds / kHour, "hour");
  if (seconds >= 120) return count_of(seconds / 60, "minute");
  return count_of(std::max<std::time_t>(seconds, 0), "second");
}

}  // namespace riddle
