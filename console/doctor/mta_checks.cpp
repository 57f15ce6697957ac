#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"
#include "console/doctor/checks.h"
#include "console/doctor/milter_lists.h"
#include "console/doctor/postfix_checks.h"

namespace riddle {
namespace {

constexpr std::string_view kSendmailFile = "/etc/mail/sendmail.cf";

void check_sendmail(const Settings& settings, const std::string& file, const CheckReport& report) {
  const SocketAddress& ours = settings.process.listen;
  const std::string text = read_file(file, 16);
  std::vector<std::string_view> in_use;
  std::vector<std::string_view> ours_defined;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("O InputMailFilters="))
      in_use = words_between(line.substr(line.find('=')), "=, ");
    if (!line.starts_with('X')) continue;
    const auto fields = words_between(line.substr(1), ", \t");
    const auto is_ours = [&](std::string_view field) {
      return field.starts_with("S=") && leads_to(field.substr(2), ours, "/", false);
    };
    if (std::ranges::any_of(fields, is_ours)) ours_defined = fields;
  }
  const std::string fix = fmt::format(
      "put INPUT_MAIL_FILTER(`riddle', `S={}, F=T') in sendmail.mc, run make -C /etc/mail, and "
      "restart Sendmail",
      ours.is_unix() ? to_string(ours) : fmt::format("inet:{}@{}", ours.port, ours.host));
  if (ours_defined.empty() || std::ranges::count(in_use, ours_defined.front()) == 0) {
    if (may_be_proxied(settings) && !in_use.empty()) return note_other_milters(file, fix, report);
    report.problem(file + " does not pass mail to riddle", fix);
    return;
  }
  report.ok("Sendmail passes mail to riddle");
  if (in_use.front() == ours_defined.front()) check_trust_without_earlier_milter(settings, report);
  if (std::ranges::count(ours_defined, "F=T") == 0) {
    report.warning("while the daemon is down, Sendmail does not ask senders to try again", fix);
  }
}

}  // namespace

void check_mta(const Settings& settings, const MtaPlaces& places, const CheckReport& report) {
  if (!places.sendmail_file.empty()) return check_sendmail(settings, places.sendmail_file, report);
  if (check_postfix(settings, places.postfix_folder, report)) return;
  if (!places.postfix_folder.empty()) fail("there is no postconf on the PATH");
  if (const std::string file(kSendmailFile); !is_missing(file))
    return check_sendmail(settings, file, report);
  report.warning("this machine has neither Postfix nor Sendmail",
                 "none, if the MTA is on another; else apt install postfix");
}

}  // namespace riddle
