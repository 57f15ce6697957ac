#include "learner/retrain/trial_record.h"

#include <nlohmann/json.hpp>

namespace riddle {
namespace {

constexpr std::size_t kMaxTrialMegabytes = 64;

std::string trial_path(const std::string& state_folder) { return state_folder + "/trial.json"; }

}  // namespace

std::optional<TrialRecord> read_trial(const std::string& state_folder) {
  const std::string path = trial_path(state_folder);
  if (is_missing(path)) return std::nullopt;
  TrialRecord trial;
  decode_record(read_file(path, kMaxTrialMegabytes), path, [&](const Record& record) {
    trial = {record.at("time"), record.at("result"), Scorecard(record.at("scorecard"))};
  });
  return trial;
}

void write_trial(const StateLock& /*lock*/, const std::string& state_folder,
                 const TrialRecord& trial) {
  const std::string path = trial_path(state_folder);
  remove_drafts_of(path);
  replace_file(path,
               encode_record({{"time", trial.time},
                              {"result", trial.result},
                              {"scorecard", trial.scorecard.to_record()}}),
               kPrivateFileMode);
}

}  // namespace riddle
