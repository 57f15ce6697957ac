#include "config/site/site_judge.h"

#include "config/site/site_rules.h"
#include "mail/mime/header_reader.h"

namespace riddle {

SiteJudge::SiteJudge(const Settings& settings, std::vector<RuleSet> sets)
    : parser_(settings.parser),
      matcher_(compile_site_rules(settings, std::move(sets))),
      policies_(settings) {
  LoadReport ignored;
  lists_ = read_sender_lists(find_site_lists(settings, ignored), ignored.diagnostics);
}

SiteJudge::Result SiteJudge::judge(std::string_view message, const Envelope& envelope) const {
  const std::string path = envelope.recipients.empty() ? "" : envelope.recipients.front();
  const Policy& policy = policies_.of(envelope, path).policy;
  const Reading reading{
      parser_,     envelope, path, policy.thresholds, policies_.lists_of(path, policy, lists_),
      policy.place};
  return {judge_message(matcher_, message, reading), &policy};
}

Envelope envelope_in_headers(std::string_view message) {
  Envelope envelope;
  for_each_header(message, [&](std::string_view name, std::string_view value) {
    if (name == "return-path" && !envelope.mail_from) envelope.mail_from = value;
    if (name == "delivered-to" && envelope.recipients.empty())
      envelope.recipients.emplace_back(value);
  });
  return envelope;
}

}  // namespace riddle
