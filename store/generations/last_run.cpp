#include "state/last_run.h"

#include <nlohmann/json.hpp>

namespace riddle {
namespace {

std::string path_in(const std::string& folder) { return folder + "/last-run.json"; }

}  // namespace

Record to_record(const LastRun& run) {
  return {{"time", run.time}, {"result", run.result}, {"reasons", run.reasons}};
}

std::optional<LastRun> read_last_run(const std::string& state_folder) {
  const std::string path = path_in(state_folder);
  if (state_folder.empty() || is_missing(path)) return std::nullopt;
  LastRun run;
  decode_record(read_file(path, 1), path, [&](const Record& record) {
    run = {record.at("time"), record.at("result"), record.at("reasons")};
  });
  return run;
}

void write_last_run(const StateLock& /*lock*/, const std::string& state_folder,
                    const LastRun& run) {
  remove_drafts_of(path_in(state_folder));
  replace_file(path_in(state_folder), encode_record(to_record(run)), kPrivateFileMode);
}

}  // namespace riddle
