// How the last candidate did on the newest mail, kept for the console's charts. Failures throw
// Error.
#pragma once

#include <ctime>
#include <optional>
#include <string>

#include "learner/evaluation/evaluation.h"
#include "store/state_lock.h"

namespace riddle {

struct TrialRecord {
  std::time_t time = 0;
  /// Of the run, as LastRun has it.
  std::string result;
  Scorecard scorecard;
};

std::optional<TrialRecord> read_trial(const std::string& state_folder);
void write_trial(const StateLock& lock, const std::string& state_folder, const TrialRecord& trial);

}  // namespace riddle
