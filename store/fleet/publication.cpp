#include "store/fleet/publication.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "rules/file/rule_loader.h"
#include "rules/match/matcher.h"

namespace riddle {
namespace {

// Beyond this, Prometheus and many readers of JSON would round.
constexpr std::uint64_t kMaxNumber = 1ULL << 53;

std::string record_path(const std::string& state_folder) { return state_folder + "/fleet.json"; }

}  // namespace

Record to_record(const Publication& publication) {
  return {{"generation", publication.number},
          {"checksum", publication.checksum},
          {"published", publication.published},
          {"rules", publication.rules}};
}

Publication decode_publication(std::string_view text, std::string_view name) {
  Publication publication;
  decode_record(text, name, [&](const Record& record) {
    publication = {record.at("generation"), record.at("checksum"), record.at("published"),
                   record.at("rules")};
  });
  if (publication.number == 0 || publication.number > kMaxNumber || publication.published < 0 ||
      publication.published > kMaxNumber) {
    fail_at<UnreadableRecord>(name, "it is damaged: its number or its time is out of range");
  }
  return publication;
}

Publication read_last_publication(const std::string& state_folder) {
  const std::string path = record_path(state_folder);
  try {
    return decode_publication(read_file(path, 1), path);
  } catch (const Error&) {
    // It only repeats what Redis had, and is written anew with the next one.
    return {};
  }
}

void write_last_publication(const StateLock& /*lock*/, const std::string& state_folder,
                            const Publication& publication) {
  remove_drafts_of(record_path(state_folder));
  replace_file(record_path(state_folder), encode_record(to_record(publication)), kPrivateFileMode);
}

std::size_t count_working_rules(const std::string& text, const std::string& path) {
  return Matcher({parse_rules(text, path)}).rules().size();
}

}  // namespace riddle
