#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/strings.h"
#include "config/site/policies.h"
#include "config/site/site_rules.h"
#include "console/doctor/checks.h"
#include "console/doctor/probes.h"
#include "daemon/milter/milter_client.h"
#include "rules/file/sender_list_loader.h"
#include "store/journal/entry.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

constexpr std::chrono::seconds kTimeout{5};
// Not from example.net, whose SPF and DMARC say that it sends no mail.
constexpr std::string_view kTestMessage =
    "From: sender@doctor.example\nTo: recipient@example.org\nSubject: A test\n"
    "Date: Thu, 01 Jan 2026 12:00:00 +0000\nMessage-ID: <test@doctor.example>\n\n"
    "This is a test by riddle doctor.\n";

void check_readable(const Settings& settings, const std::vector<std::string>& paths,
                    const std::vector<std::string>& sender_lists, const CheckReport& report) {
  const std::optional<User> user = owner_of_state(settings.state, settings.process.user);
  if (!user) return;
  const auto denied_among = [&](const std::vector<std::string>& some) {
    std::vector<std::string> absolute;
    for (const std::string& path : some) absolute.push_back(std::filesystem::absolute(path));
    return first_denied(*user, "/", absolute, R_OK).value_or("");
  };
  const auto tell = [&](const std::string& path) {
    report.problem(fmt::format("the daemon's user {} cannot read {}", user->name, path),
                   fmt::format("chgrp {0} {1} && chmod g+r {1}; and see to the folders above it",
                               user->group, path));
  };
  for (const std::string& path : paths) {
    if (!denied_among({path}).empty()) tell(path);
  }
  // There may be thousands, so only the first is named.
  if (const std::string list = denied_among(sender_lists); !list.empty()) tell(list);
}

void check_expiry(const Matcher& matcher, const CheckReport& report) {
  if (const std::size_t count = matcher.count_expired_rules(std::time(nullptr)); count > 0) {
    report.warning(count_of(count, "rule") + " expired",
                   "`riddle check` names them; remove them, or move their days");
  }
}

// An upgrade brings the file, and leaves the settings as they are.
void tell_of_starter_rules(const Settings& settings, const std::vector<std::string>& files,
                           const CheckReport& report) {
  const std::string starter = beside(settings.path, "starter.yaml");
  const auto is_it = [](const std::string& path) {
    return std::filesystem::path(path).filename() == "starter.yaml";
  };
  if (!is_missing(starter) && std::ranges::none_of(files, is_it)) {
    report.warning(starter + " has rules that catch spam with no training, and is not in use",
                   "add starter.yaml to \"rules\"; or delete the file, to be told no more");
  }
}

void check_sender_lists(const Settings& settings, std::span<const SenderListFile> lists,
                        const CheckReport& report) {
  if (std::ranges::any_of(lists, &SenderListFile::allows) && !settings.parser.trusts_any_server()) {
    report.warning("nothing tells of DMARC, so an allow list believes any From",
                   "add \"verify: [spf, dkim, dmarc]\" to the settings");
  }
  Diagnostics diagnostics;
  read_sender_lists(lists, diagnostics);
  diagnostics.throw_if_errors();
}

}  // namespace

void check_rules(const Settings& settings, const std::string& settings_path,
                 const CheckReport& report) {
  LoadReport load{.files = {settings_path}};
  std::ranges::copy(settings.lists_of_policies, std::back_inserter(load.files));
  std::vector<RuleSet> sets = load_site_rules(settings, load);
  const std::vector<SenderListFile> lists = find_site_lists(settings, load);
  try {
    load.diagnostics.throw_if_errors();
    const Matcher matcher = compile_site_rules(settings, std::move(sets));
    report.ok(fmt::format("{} in {}", count_of(matcher.rules().size(), "rule"),
                          count_of(matcher.sets().size(), "file")));
    if (const std::string others = describe_policies(settings, lists.size()); !others.empty())
      report.ok(others);
    check_expiry(matcher, report);
    tell_of_starter_rules(settings, load.files, report);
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
  if (!settings.sender_lists.empty()) load.files.push_back(settings.sender_lists);
  std::vector<std::string> list_paths(lists.size());
  std::ranges::transform(lists, list_paths.begin(), &SenderListFile::path);
  check_readable(settings, load.files, list_paths, report);
  check_sender_lists(settings, lists, report);
  if (settings.dry_run) {
    report.warning("dry_run is on, so mail is only tagged", "remove it when the log looks right");
  }
}

void check_daemon(const Settings& settings, const CheckReport& report) {
  const MilterTarget target{
      settings.process.listen, with_example_values({.mail_from = "sender@doctor.example"}),
      kTimeout + std::chrono::ceil<std::chrono::seconds>(settings.dns.timeout)};
  SendResult result;
  try {
    result = MilterClient(target).send(kTestMessage, std::string(kDoctorsQueueId));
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
