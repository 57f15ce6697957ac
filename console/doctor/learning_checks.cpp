#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "config/site/site_rules.h"
#include "console/doctor/checks.h"
#include "console/doctor/probes.h"
#include "learner/retrain/plan.h"
#include "learner/retrain/refusal.h"
#include "store/generations/last_run.h"
#include "store/marks/marks.h"

namespace riddle {
namespace {

constexpr std::time_t kStaleAfter = 14 * kSecondsPerDay;
constexpr std::string_view kDropIns = "/etc/systemd/system/riddle-retrain.service.d";

void check_access_of_timer(const Settings& settings, const Selection& selection,
                           const CheckReport& report) {
  const std::optional<User> user = owner_of_state(settings.state, settings.process.user);
  if (!user || !is_missing(std::string(kDropIns))) return;
  std::vector<std::string> one_of_each_folder;
  std::filesystem::path last_folder;
  for (const Mailbox& mailbox : selection.mail.mailboxes) {
    for (const MailFile& file : mailbox.files) {
      const std::filesystem::path path = std::filesystem::absolute(file.name);
      if (std::exchange(last_folder, path.parent_path()) != path.parent_path() || !file.one_message)
        one_of_each_folder.push_back(path);
    }
  }
  const std::string closed = first_denied(*user, "/", one_of_each_folder, R_OK).value_or("");
  if (closed.empty()) return;
  report.warning(
      fmt::format("the user {} cannot read {}, so neither can the timer", user->name, closed),
      fmt::format("install -D -m 644 -t {} /usr/share/riddle/read-mail.conf && systemctl "
                  "daemon-reload",
                  kDropIns));
}

void check_last_run(const LastRun& last, const CheckReport& report) {
  const std::string when = rough_duration(std::time(nullptr) - last.time) + " ago";
  if (last.succeeded()) {
    report.ok(fmt::format("the last run, {}: {}", when, last.result));
  } else if (last.result == "unfinished") {
    report.warning(fmt::format("the run that began {} has not ended", when),
                   "wait for it; if it was killed, run `riddle retrain`");
  } else {
    report.warning(
        fmt::format("the last run, {}: {}: {}", when, last.result, join(last.reasons, "; ")),
        "mend the cause and run `riddle retrain`, or overrule a refusal with --force");
  }
}

void check_spool(const Settings& settings, const std::optional<LastRun>& last,
                 const CheckReport& report) {
  constexpr std::time_t kLongWait = 120;
  if (last && !last->marks_not_honoured.empty()) {
    report.warning(
        fmt::format("{}, such as: {}",
                    count_of(last->marks_not_honoured.size(), "mark") + " could not be honoured",
                    last->marks_not_honoured.front()),
        "change what goes first, or take the mark back with `riddle mark undo --id ID`");
  }
  const std::vector<EntryId> waiting = waiting_marks(settings);
  const std::time_t wait =
      waiting.empty() ? 0 : std::time(nullptr) - waiting.front() / kIdsPerSecond;
  if (wait < kLongWait || (last && last->result == "unfinished")) return;
  report.warning(fmt::format("no retraining has taken {} in {}", count_of(waiting.size(), "mark"),
                             rough_duration(wait)),
                 "systemctl enable --now riddle-retrain.path, or run `riddle retrain`");
}

}  // namespace

void check_mailboxes(const Settings& settings, const CheckReport& report) {
  if (is_fleet_node(settings)) {
    report.ok("none are named; the rules come from the fleet");
    return;
  }
  if (settings.retrain.mailboxes.empty()) {
    report.warning("none are named, so nothing is learned",
                   "set retrain.mailboxes in the settings");
    return;
  }
  plan_of(settings.retrain);
  const Selection selection = select_mail(settings.retrain, std::time(nullptr), available_cores());
  const RefusalReasons refusal_reasons =
      refusal_reasons_for(selection, History(settings.state, settings.retrain.output));
  for (const std::string& reason : refusal_reasons) {
    report.problem(reason, "correct retrain.mailboxes, or the rights to read them");
  }
  if (!selection.failures.empty()) {
    report.warning(
        fmt::format("{} cannot be read, such as {}", count_of(selection.failures.size(), "path"),
                    selection.failures.front()),
        "correct the rights to read them; retraining goes on without");
  }
  if (refusal_reasons.empty()) report.ok(describe(selection));
  check_access_of_timer(settings, selection, report);
}

void check_retraining(const Settings& settings, const CheckReport& report) {
  const std::string& output = settings.retrain.output;
  if (output.empty()) return;
  if (!uses_learned_file(settings)) {
    report.problem(output + " is not among the rule files, so it is never used",
                   "add it to the end of \"rules\" in the settings");
  }
  const History history(settings.state, output);
  for (const std::string& warning : history.warnings()) report.warning(warning, "remove that file");
  const std::optional<Hold> hold = history.hold();
  if (hold)
    report.warning(describe(*hold) + ", so nothing is learned", std::string(kWayToLiftHold));
  const std::optional<LastRun> last = read_last_run(settings.state);
  if (last) check_last_run(*last, report);
  check_spool(settings, last, report);
  const std::string where = is_fleet_node(settings) ? "on the trainer: " : "";
  if (history.is_nothing_learned()) {
    report.warning("nothing has been learned yet", where + "riddle retrain");
    return;
  }
  const std::time_t age = std::time(nullptr) - written_at(output);
  const std::string finding = fmt::format("the learned rules are {} old", rough_duration(age));
  if (age < kStaleAfter || hold ||
      (last && last->succeeded() && std::time(nullptr) - last->time < kStaleAfter)) {
    report.ok(finding);
  } else {
    report.warning(finding, where + "systemctl enable --now riddle-retrain.timer");
  }
}

}  // namespace riddle
