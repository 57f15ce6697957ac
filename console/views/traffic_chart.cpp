#include "console/views/traffic_chart.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "base/clock.h"
#include "console/http/form.h"
#include "console/views/wording.h"

namespace riddle::web {
namespace {

constexpr std::time_t kHour = 3600;

// A round number that can be halved.
std::size_t top_of_axis(std::size_t most) {
  for (std::size_t unit = 1;; unit *= 10) {
    for (const std::size_t step : {2, 4, 6, 8, 10}) {
      if (step * unit >= most) return step * unit;
    }
  }
}

std::string tick_at(std::time_t time, std::time_t length) {
  const std::tm parts = fmt::localtime(time);
  if (length <= kHour) return parts.tm_hour % 4 == 0 ? fmt::format("{:%R}", parts) : "";
  if (length < kSecondsPerDay / 2) return parts.tm_hour == 0 ? fmt::format("{:%a}", parts) : "";
  return parts.tm_wday == 1 ? fmt::format("{} {:%b}", parts.tm_mday, parts) : "";
}

}  // namespace

std::vector<std::time_t> edges_of_columns(int days, std::time_t now) {
  const int hours = days == 1 ? 1 : days <= 7 ? 6 : 24;
  std::vector<std::time_t> edges;
  for (int back = days * 24 / hours - 1; back >= -1; --back) {
    std::tm parts = fmt::localtime(now);
    parts.tm_hour -= parts.tm_hour % hours + back * hours;
    parts.tm_min = parts.tm_sec = 0;
    if (hours > 1) parts.tm_isdst = -1;
    edges.push_back(std::mktime(&parts));
  }
  return edges;
}

View traffic_chart(const JournalTally& tally, const std::vector<std::time_t>& edges) {
  std::vector<JournalTally::Counts> columns;
  for (std::size_t i = 1; i < edges.size(); ++i)
    columns.push_back(tally.between(edges[i - 1], edges[i]));
  const std::size_t top =
      top_of_axis(std::ranges::max(columns, {}, &JournalTally::Counts::all).all());
  const double step = 1 / static_cast<double>(columns.size());
  View view = {{"top", grouped(top)}, {"half", grouped(top / 2)}, {"width", position(0.7 * step)}};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto& [ham, spam, other, refused] = columns[i];
    const double middle = (static_cast<double>(i) + 0.5) * step;
    View column = {{"x", position(middle - 0.35 * step)},
                   {"middle", position(middle)},
                   {"tick", tick_at(edges[i], edges[i + 1] - edges[i])},
                   {"time", local_time(edges[i])},
                   {"ham", grouped(ham)},
                   {"spam", grouped(spam)},
                   {"other", grouped(other)},
                   {"link", address("/messages", {{{"since", local_time(edges[i])},
                                                   {"until", local_time(edges[i + 1])}}})},
                   {"parts", View::array()}};
    double y = 1;
    for (const auto& [tone, count] : {std::pair("ham", ham), {"spam", spam}, {"other", other}}) {
      const double height = static_cast<double>(count) / static_cast<double>(top);
      if (count > 0)
        column["parts"].push_back(
            {{"tone", tone}, {"y", position(y -= height)}, {"height", position(height)}});
    }
    view["columns"].push_back(std::move(column));
  }
  return view;
}

}  // namespace riddle::web
