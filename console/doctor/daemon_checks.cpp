#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/strings.h"
#include "config/site_rules.h"
#include "console/doctor/checks.h"
#include "console/doctor/probes.h"
#include "daemon/milter/milter_client.h"
#include "rules/file/rule_loader.h"
#include "rules/match/matcher.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

constexpr std::chrono::seconds kTimeout{5};
constexpr std::string_view kTestMessage =
    "From: sender@example.net\nTo: recipient@example.org\nSubject: A test\n\n"
    "This is a test by riddle doctor.\n";

void check_readable(const Settings& settings, const std::vector<std::string>& paths,
                    const CheckReport& report) {
  const std::optional<User> user = owner_of_state(settings.state, settings.process.user);
  for (const std::string& path : paths) {
    if (!user ||
        first_denied(*user, "/", {std::filesystem::absolute(path)}, R_OK).value_or("").empty())
      continue;
    report.problem(fmt::format("the daemon's user {} cannot read {}", user->name, path),
                   fmt::format("chgrp {0} {1} && chmod g+r {1}; and see to the folders above it",
                               user->group, path));
  }
}

}  // namespace

void check_rules(const Settings& settings, const std::string& settings_path,
                 const CheckReport& report) {
  LoadReport load{.files = {settings_path}};
  std::vector<RuleSet> sets;
  for (const std::string& path : present_rule_files(settings)) {
    sets.push_back(load_rules(path, load));
  }
  try {
    load.diagnostics.throw_if_errors();
    const Matcher matcher(std::move(sets));
    report.ok(fmt::format("{} in {}", count_of(matcher.rules().size(), "rule"),
                          count_of(matcher.sets().size(), "file")));
  } catch (const Error& error) {
    if (error.is_caused_by(std::errc::permission_denied)) throw;
    report.problem(error.what(), "mend the file; until then the daemon neither reloads nor starts");
    return;
  }
  if (const auto& fleet = settings.fleet) {
    for (const auto& path :
         {fleet->password_file, fleet->ca_file, fleet->cert_file, fleet->key_file}) {
      if (!path.empty()) load.files.push_back(path);
    }
  }
  check_readable(settings, load.files, report);
  if (settings.dry_run) {
    report.warning("dry_run is on, so mail is only tagged", "remove it when the log looks right");
  }
}

void check_daemon(const Settings& settings, const CheckReport& report) {
  const MilterTarget target{settings.process.listen, with_example_values({}), kTimeout};
  SendResult result;
  try {
    result = MilterClient(target).send(kTestMessage, "DOCTOR");
  } catch (const Error& error) {
    report.problem(error.what(), error.is_caused_by(std::errc::permission_denied)
                                     ? "run this as root"
                                     : "systemctl restart riddle, or run `riddle serve`; if it "
                                       "does not stay up, see journalctl -u riddle");
    return;
  }
  const std::string where = to_string(target.address);
  const auto tag = std::ranges::find(result.edits, kVerdictHeader, &Edit::name);
  if (tag != result.edits.end()) {
    report.ok(fmt::format("{} tagged a test message: {}", where, trim(tag->value)));
  } else if (result.answer == Action::accept) {
    report.warning(where + " accepted a test message, but did not tag it",
                   "none, if the action for ham is accept; else another milter has this socket");
  } else {
    report.warning(fmt::format("{} gave a harmless test message the answer {} {}", where,
                               to_string(result.answer), result.reply),
                   "look for queue_id=DOCTOR in the log, which names the rule");
  }
}

}  // namespace riddle
