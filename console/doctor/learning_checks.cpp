#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "config/site_rules.h"
#include "console/doctor/checks.h"
#include "console/doctor/probes.h"
#include "learner/retrain/plan.h"
#include "learner/retrain/proposal.h"
#include "store/generations/last_run.h"

namespace riddle {
namespace {

constexpr std::time_t kStaleAfter = 14 * kSecondsPerDay;
constexpr std::string_view kDropIns = "/etc/systemd/system/riddle-retrain.service.d";

bool is_fleet_node(const Settings& settings) {
  return settings.fleet && settings.retrain.mailboxes.empty();
}

void check_access_of_timer(const Settings& settings, const Selection& selection,
                           const Chart& chart) {
  const std::optional<User> user = owner_of_state(settings.state, settings.process.user);
  if (!user || !is_missing(std::string(kDropIns))) return;
  for (const Mailbox& mailbox : selection.mail.mailboxes) {
    const std::string file = std::filesystem::absolute(mailbox.files.front().name);
    if (may_access(*user, "/", file, R_OK) != false) continue;
    chart.warning(
        fmt::format("the user {} cannot read {}, so neither can the timer", user->name,
                    mailbox.path),
        fmt::format("install -D -m 644 -t {} /usr/share/riddle/read-mail.conf && systemctl "
                    "daemon-reload",
                    kDropIns));
    return;
  }
}

void check_last_run(const LastRun& last, const Chart& chart) {
  const std::string when = rough_duration(std::time(nullptr) - last.time) + " ago";
  if (last.succeeded()) {
    chart.ok(fmt::format("the last run, {}: {}", when, last.result));
  } else if (last.result == "unfinished") {
    chart.warning(fmt::format("the run that began {} has not ended", when),
                  "wait for it; if it was killed, run `riddle retrain`");
  } else {
    chart.warning(
        fmt::format("the last run, {}: {}: {}", when, last.result, join(last.reasons, "; ")),
        "mend the cause and run `riddle retrain`, or overrule a refusal with --force");
  }
}

}  // namespace

void check_mailboxes(const Settings& settings, const Chart& chart) {
  if (is_fleet_node(settings)) {
    chart.ok("none are named; the rules come from the fleet");
    return;
  }
  if (settings.retrain.mailboxes.empty()) {
    chart.warning("none are named, so nothing is learned", "set retrain.mailboxes in the settings");
    return;
  }
  plan_of(settings.retrain);
  const Selection selection = select_mail(settings.retrain, std::time(nullptr), available_cores());
  const Objections objections =
      objections_to(selection, History(settings.state, settings.retrain.output));
  for (const std::string& objection : objections) {
    chart.problem(objection, "correct retrain.mailboxes, or the rights to read them");
  }
  if (!selection.failures.empty()) {
    chart.warning(
        fmt::format("{} cannot be read, such as {}", count_of(selection.failures.size(), "file"),
                    selection.failures.front()),
        "correct the rights to read them; retraining goes on without");
  }
  if (objections.empty()) chart.ok(describe(selection));
  check_access_of_timer(settings, selection, chart);
}

void check_retraining(const Settings& settings, const Chart& chart) {
  const std::string& output = settings.retrain.output;
  if (output.empty()) return;
  if (!uses_learned_file(settings)) {
    chart.problem(output + " is not among the rule files, so it is never used",
                  "add it to the end of \"rules\" in the settings");
  }
  const std::optional<LastRun> last = read_last_run(settings.state);
  if (last) check_last_run(*last, chart);
  const std::string where = is_fleet_node(settings) ? "on the trainer: " : "";
  if (is_missing(output)) {
    chart.warning("nothing has been learned yet", where + "riddle retrain");
    return;
  }
  const std::time_t age = std::time(nullptr) - written_at(output);
  const std::string finding = fmt::format("the learned rules are {} old", rough_duration(age));
  if (age < kStaleAfter ||
      (last && last->succeeded() && std::time(nullptr) - last->time < kStaleAfter)) {
    chart.ok(finding);
  } else {
    chart.warning(finding, where + "systemctl enable --now riddle-retrain.timer");
  }
}

}  // namespace riddle
