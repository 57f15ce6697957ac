#include <filesystem>

#include "base/child_process.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"
#include "console/doctor/checks.h"
#include "store/journal/losses.h"
#include "store/journal/retention.h"

namespace riddle {
namespace {

std::string in_megabytes(std::size_t bytes) {
  return fmt::format("{:.1f} MB", static_cast<double>(bytes) / (1 << 20));
}

void check_losses(const JournalPaths& paths, const CheckReport& report) {
  constexpr std::time_t kStillGoingOn = 600;
  const JournalLosses losses = read_losses(paths);
  if (!losses.any()) return;
  const std::time_t age = std::time(nullptr) - losses.time;
  const std::string finding = fmt::format("it could not take {}; last {} ago: {}", describe(losses),
                                          rough_duration(age), losses.cause);
  if (age < kStillGoingOn) {
    report.problem(finding, "mend the cause; the daemon goes on by itself");
  } else {
    report.warning(finding, "none, if the cause is mended; this is shown for a day");
  }
}

void check_room(const JournalSettings& journal, const JournalPaths& paths, const JournalSize& size,
                const CheckReport& report) {
  if (size.held_bytes > room_for_held_mail(journal) / 10 * 9) {
    report.warning("held mail has nearly filled its room; past that, senders get a 451",
                   "raise journal.max_size, or lower journal.days");
  }
  std::error_code unknown;
  const std::size_t available = std::filesystem::space(paths.folder, unknown).available;
  if (!unknown && size.bytes + available < journal.max_size) {
    report.warning(fmt::format("the disk has only {} left, which is less than max_size allows",
                               in_megabytes(available)),
                   "make room, or lower journal.max_size");
  }
}

}  // namespace

void check_journal(const Settings& settings, const CheckReport& report) {
  if (!settings.journal) return;
  const JournalPaths paths(settings);
  check_losses(paths, report);
  if (is_missing(paths.database())) {
    report.problem(paths.database() + " is missing",
                   "start the daemon; if it runs, its log says why it cannot make that");
    return;
  }
  Database database = open_journal(settings);
  const JournalSize size = measure_journal(database);
  report.ok(fmt::format("{} of {}, with {}", in_megabytes(size.bytes),
                        in_megabytes(settings.journal->max_size),
                        count_of(size.held_messages, "held message")));
  check_room(*settings.journal, paths, size, report);
  if (const std::string& sendmail = settings.journal->sendmail.front(); !find_program(sendmail)) {
    report.warning(
        fmt::format("there is no program {}, so `release` cannot deliver", in_quotes(sendmail)),
        "name the MTA's in journal.sendmail");
  }
}

}  // namespace riddle
