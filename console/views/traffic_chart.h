// Verdicts over time, as stacked columns.
#pragma once

#include <ctime>
#include <vector>

#include "console/http/templates.h"
#include "store/journal/tally.h"

namespace riddle::web {

/// Where its columns begin, and where the last ends: hours for one day, quarters of a day for up to
/// a week, and else days, in the machine's time zone.
std::vector<std::time_t> edges_of_columns(int days, std::time_t now);

View traffic_chart(const JournalTally& tally, const std::vector<std::time_t>& edges);

}  // namespace riddle::web
