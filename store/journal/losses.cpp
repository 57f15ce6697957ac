#include "store/journal/losses.h"

#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <tuple>

#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"
#include "store/record.h"

namespace riddle {
namespace {

constexpr std::size_t kLossesBytes = 4096;
constexpr std::size_t kMaxCauseBytes = 500;

}  // namespace

std::string describe(const JournalLosses& losses) {
  std::vector<std::string> parts;
  if (losses.rows > 0) parts.push_back(count_of(losses.rows, "row"));
  if (losses.copies > 0) parts.push_back("the copy of " + count_of(losses.copies, "message"));
  if (losses.holds > 0)
    parts.push_back(count_of(losses.holds, "message") + " to hold, which got a 451");
  return join(parts, ", and ");
}

JournalLosses read_losses(const JournalPaths& paths) {
  JournalLosses losses;
  try {
    decode_record(read_file(paths.losses(), 1), paths.losses(), [&](const Record& record) {
      losses = {record.at("rows"), record.at("copies"), record.at("holds"), record.at("time"),
                record.at("cause")};
    });
  } catch (const Error&) {
    return {};
  }
  return std::time(nullptr) - losses.time > kSecondsPerDay ? JournalLosses{} : losses;
}

void add_losses(const JournalPaths& paths, const JournalLosses& more) {
  const JournalLosses old = read_losses(paths);
  std::string text =
      encode_record({{"rows", old.rows + more.rows},
                     {"copies", old.copies + more.copies},
                     {"holds", old.holds + more.holds},
                     {"time", more.any() ? std::time(nullptr) : old.time},
                     {"cause", truncate(more.any() ? more.cause : old.cause, kMaxCauseBytes)}});
  text.resize(kLossesBytes, '\n');
  const Descriptor file(
      ::open(paths.losses().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, kJournalFileMode));
  std::ignore = ::write(file.get(), text.data(), text.size());
}

}  // namespace riddle
