// Times of day, as whole seconds since 1970.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace riddle {

constexpr std::time_t kSecondsPerDay = 86'400;

/// `2026-03-02 09:00` in the machine's time zone.
std::string local_time(std::time_t time);

/// The first moment after the day `2027-01-31`, in the machine's time zone. Nothing if there is no
/// such day.
std::optional<std::time_t> end_of_day(std::string_view day);

/// `2026-03-02`, in the machine's time zone.
std::string local_day(std::time_t time);

/// `90s`, `30m`, `12h`, `2d` or `1w` before `now`; or a day, with or without a time such as
/// `09:30`, in the machine's time zone. A day alone stands for its start, or with `as_end` for its
/// end.
std::optional<std::time_t> parse_time(std::string_view text, std::time_t now, bool as_end);

/// "40 seconds", "3 hours", "12 days".
std::string rough_duration(std::time_t seconds);

}  // namespace riddle
