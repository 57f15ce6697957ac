#include "base/clock.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "base/strings.h"

namespace riddle {

std::string local_time(std::time_t time) {
  return fmt::format("{:%Y-%m-%d %H:%M}", fmt::localtime(time));
}

std::optional<std::time_t> end_of_day(std::string_view day) {
  std::tm parts{};
  if (::strptime(std::string(day).c_str(), "%Y-%m-%d", &parts) == nullptr) return std::nullopt;
  // This turns 30 February into a day of March.
  ::timegm(&parts);
  if (fmt::format("{:%Y-%m-%d}", parts) != day) return std::nullopt;
  ++parts.tm_mday;
  parts.tm_isdst = -1;
  return std::mktime(&parts);
}

std::string rough_duration(std::time_t seconds) {
  constexpr std::time_t kHour = 3600;
  if (seconds >= 2 * kSecondsPerDay) return count_of(seconds / kSecondsPerDay, "day");
  if (seconds >= 2 * kHour) return count_of(seconds / kHour, "hour");
  if (seconds >= 120) return count_of(seconds / 60, "minute");
  return count_of(std::max<std::time_t>(seconds, 0), "second");
}

}  // namespace riddle
