#include "base/clock.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>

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

std::string local_day(std::time_t time) { return fmt::format("{:%Y-%m-%d}", fmt::localtime(time)); }

std::optional<std::time_t> parse_time(std::string_view text, std::time_t now, bool as_end) {
  constexpr std::string_view kUnits = "smhdw";
  constexpr std::array<double, 5> kSeconds{1, 60, 3600, kSecondsPerDay, 7 * kSecondsPerDay};
  const std::string typed = lower(trim(text));
  if (const std::size_t unit = typed.empty() ? std::string_view::npos : kUnits.find(typed.back());
      unit < kUnits.size()) {
    const std::optional<double> count = parse_number(trim(typed.substr(0, typed.size() - 1)));
    if (!count || *count < 0) return std::nullopt;
    return now -
           static_cast<std::time_t>(std::min(*count * kSeconds[unit], static_cast<double>(now)));
  }
  constexpr std::size_t kDayLength = 10;
  const std::optional<std::time_t> end = end_of_day(typed.substr(0, kDayLength));
  if (!end || (as_end && typed.size() == kDayLength)) return end;
  for (const char* form : {"%F", "%F %R", "%F %T", "%Ft%R", "%Ft%T"}) {
    std::tm parts{.tm_isdst = -1};
    const char* rest = ::strptime(typed.c_str(), form, &parts);
    if (rest != nullptr && *rest == '\0') return std::mktime(&parts);
  }
  return std::nullopt;
}

std::string rough_duration(std::time_t seconds) {
  constexpr std::time_t kHour = 3600;
  if (seconds >= 2 * kSecondsPerDay) return count_of(seconds / kSecondsPerDay, "day");
  if (seconds >= 2 * kHour) return count_of(seconds / kHour, "hour");
  if (seconds >= 120) return count_of(seconds / 60, "minute");
  return count_of(std::max<std::time_t>(seconds, 0), "second");
}

}  // namespace riddle
