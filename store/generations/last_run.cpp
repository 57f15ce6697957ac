#include "store/generations/last_run.h"

#include <nlohmann/json.hpp>

namespace riddle {
namespace {

constexpr std::size_t kMaxRecordMegabytes = 32;

std::string last_run_path(const std::string& folder) { return folder + "/last-run.json"; }

}  // namespace

Record to_record(const LastRun& run) {
  Record record{{"time", run.time}, {"result", run.result}, {"reasons", run.reasons}};
  if (!run.marks_not_honoured.empty()) record["marks_not_honoured"] = run.marks_not_honoured;
  return record;
}

std::optional<LastRun> read_last_run(const std::string& state_folder) {
  const std::string path = last_run_path(state_folder);
  if (state_folder.empty() || is_missing(path)) return std::nullopt;
  LastRun run;
  try {
    decode_record(read_file(path, kMaxRecordMegabytes), path, [&](const Record& record) {
      run = {record.at("time"), record.at("result"), record.at("reasons"),
             record.value("marks_not_honoured", std::vector<std::string>())};
    });
  } catch (const DamagedRecord& damage) {
    return LastRun{written_at(path), "unfinished", {damage.what()}};
  }
  return run;
}

void write_last_run(const StateLock& /*lock*/, const std::string& state_folder,
                    const LastRun& run) {
  remove_drafts_of(last_run_path(state_folder));
  replace_file(last_run_path(state_folder), encode_record(to_record(run)), kPrivateFileMode);
}

}  // namespace riddle
