// How the last retraining ended. Failures throw Error.
#pragma once

#include <array>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/record.h"
#include "store/state_lock.h"

namespace riddle {

/// A run is `unfinished` while it lasts, and stays so if it is killed or its record is damaged.
constexpr auto kRunResults =
    std::to_array<std::string_view>({"installed", "unchanged", "refused", "failed", "unfinished"});

struct LastRun {
  std::time_t time = 0;
  std::string result;
  std::vector<std::string> reasons;
  /// A sentence for each.
  std::vector<std::string> marks_not_honoured;

  bool succeeded() const { return result == "installed" || result == "unchanged"; }
};

Record to_record(const LastRun& run);

std::optional<LastRun> read_last_run(const std::string& state_folder);
void write_last_run(const StateLock& lock, const std::string& state_folder, const LastRun& run);

}  // namespace riddle
