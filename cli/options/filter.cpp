#include "cli/options/filter.h"

#include "cli/command.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

bool tells_recipients_apart(const Settings& settings, const Envelope& envelope) {
  return envelope.recipients.size() > 1 &&
         (!settings.policies.empty() || has_sender_lists(settings));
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

SenderLists lists_owned_by(const std::vector<std::string>& owners, const Settings& settings) {
  if (owners.empty()) return {};
  LoadReport report;
  std::vector<SenderListFile> files = find_site_lists(settings, report);
  std::erase_if(files, [&](const SenderListFile& file) {
    return std::ranges::count(owners, file.owner) == 0;
  });
  SenderLists lists = read_sender_lists(files, report.diagnostics);
  report.diagnostics.throw_if_errors();
  return lists;
}

}  // namespace

Filter::Filter(const Settings& its_settings, const Envelope& envelope, const std::string& recipient)
    : Filter(its_settings, {its_settings.parser, envelope, recipient},
             recipient_meant(its_settings, envelope, recipient), Policies(its_settings)) {}

Filter::Filter(const Settings& its_settings, Reading its_reading, const std::string& path,
               const Policies& policies)
    : policy(policies.of(its_reading.envelope, path).policy),
      undecided_policies(policies.undecided_before(policy, its_reading.envelope, path)),
      settings(narrowed_to(policy, its_settings)),
      sender_lists(lists_owned_by(policies.owners_for(path, policy), settings)),
      reading(std::move(its_reading)),
      matcher(load_site_rules(settings)) {
  for (const std::string_view name : policies.of(reading.envelope, path).past_regex_limit)
    tell(fmt::format("warning: a regex reached a limit, so the policy {} is passed over", name));
  reading.thresholds = policy.thresholds;
  reading.lists = policies.lists_of(path, policy, sender_lists);
}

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
