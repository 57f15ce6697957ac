#include "cli/options/filter.h"

#include "cli/command.h"
#include "rules/file/sender_list_loader.h"

namespace riddle {
namespace {

bool tells_recipients_apart(const Settings& settings, const Envelope& envelope) {
  return envelope.recipients.size() > 1 &&
         (!settings.policies.empty() || !settings.sender_lists.empty());
}

// Empty if none is known.
std::string recipient_meant(const Settings& settings, const Envelope& envelope,
                            const std::string& named) {
  if (!named.empty() || envelope.recipients.empty()) return named;
  if (tells_recipients_apart(settings, envelope)) {
    throw UsageError("each recipient has its own policy and lists; name one with --rcpt");
  }
  return envelope.recipients.front();
}

Settings narrowed_to(const Policy& policy, Settings settings) {
  settings.rules = policy.rules;
  settings.policies.clear();
  return settings;
}

SenderLists lists_if_needed(const Settings& settings, const Envelope& envelope) {
  LoadReport report;
  SenderLists lists =
      load_sender_lists(envelope.recipients.empty() ? "" : settings.sender_lists, report);
  report.diagnostics.throw_if_errors();
  return lists;
}

}  // namespace

Filter::Filter(const Settings& its_settings, const Envelope& envelope, const std::string& recipient)
    : Filter(its_settings, envelope, recipient, Policies(its_settings)) {}

Filter::Filter(const Settings& its_settings, const Envelope& envelope, const std::string& recipient,
               const Policies& policies)
    : policy(policies.of(envelope, recipient_meant(its_settings, envelope, recipient))),
      settings(narrowed_to(policy, its_settings)),
      sender_lists(lists_if_needed(settings, envelope)),
      reading{
          settings.parser, envelope, recipient, policy.thresholds,
          policies.lists_of(recipient_meant(settings, envelope, recipient), policy, sender_lists)},
      matcher(load_site_rules(settings)) {}

std::deque<Filter> filters_for(const Settings& settings, const Envelope& envelope) {
  std::deque<Filter> filters;
  for (const std::string& recipient : tells_recipients_apart(settings, envelope)
                                          ? envelope.recipients
                                          : std::vector<std::string>(1)) {
    filters.emplace_back(settings, envelope, recipient);
  }
  return filters;
}

}  // namespace riddle
