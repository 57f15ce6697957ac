#include "config/site/policies.h"

#include <algorithm>

#include "base/net/network.h"
#include "base/strings.h"
#include "mail/fields/address.h"
#include "rules/operand.h"

namespace riddle {
namespace {

bool is_remote(std::string_view client_ip) {
  const std::optional<Network> client = parse_network(client_ip);
  return client && !client->is_private();
}

}  // namespace

std::vector<Policy> policies_of(const Settings& settings) {
  const std::string name(settings.policies.empty() ? "" : kDefaultPolicy);
  std::vector<Policy> all{{0, name, settings.rules, settings.thresholds, settings.actions,
                           settings.on_block, settings.allow_only_verified}};
  for (const PolicySettings& own : settings.policies) {
    all.push_back({all.size(), own.name, own.rules.value_or(settings.rules),
                   own.thresholds.value_or(settings.thresholds),
                   own.actions.value_or(settings.actions), settings.on_block,
                   own.allow_only_verified.value_or(settings.allow_only_verified)});
  }
  return all;
}

RuleSet policies_as_rules(const Settings& settings) {
  RuleSet set{.path = settings.path};
  for (const PolicySettings& policy : settings.policies) {
    set.rules.push_back({.id = policy.name,
                         .when = policy.when,
                         .label = std::string(kHam),
                         .where = policy.where});
  }
  return set;
}

Policies::Policies(const Settings& settings)
    : all_(policies_of(settings)),
      conditions_({policies_as_rules(settings)}),
      delimiters_(settings.recipient_delimiter),
      has_console_(settings.console.has_value()) {}

void Policies::test_envelope(const Envelope& envelope, std::string_view path, Scan& scan) const {
  scan.close(emit_macros(envelope, scan));
  scan.close(emit_sender(envelope, scan));
  if (path.empty()) return;
  const std::string address = bare_address(path);
  if (const std::string user = without_extension(address, delimiters_); user != address)
    scan.text(FieldKind::rcpt, user);
  scan.close(emit_recipient(path, scan));
}

PolicyChoice Policies::of(const Envelope& envelope, std::string_view path,
                          const Envelope& macros) const {
  if (has_only_the_sites()) return {of_site()};
  Scan scan(conditions_);
  emit_macros(macros, scan);
  test_envelope(envelope, path, scan);
  const std::vector<RuleId> holding = scan.triggered();
  PolicyChoice choice{holding.empty() ? of_site() : all_[holding.front() + 1]};
  for (const Rule* rule : scan.undecided_rules(0)) {
    if (holding.empty() || rule < conditions_.rules()[holding.front()].rule)
      choice.past_regex_limit.emplace_back(rule->id);
  }
  return choice;
}

std::vector<std::string> Policies::undecided_before(const Policy& policy, const Envelope& envelope,
                                                    std::string_view path) const {
  Scan scan(conditions_);
  test_envelope(envelope, path, scan);
  const std::vector<const Rule*> past_limit = scan.undecided_rules(0);
  std::vector<std::string> names;
  for (const auto& [rule, set, root] : conditions_.rules()) {
    if (rule->id == policy.name) break;
    if (scan.truth_of(root) == Truth::unknown && std::ranges::count(past_limit, rule) == 0)
      names.push_back(rule->id);
  }
  return names;
}

std::vector<std::string> Policies::owners_for(std::string_view path, const Policy& policy) const {
  const std::string address = comparable_name(FieldType::address, bare_address(path));
  if (!contains(address, "@")) return {};
  std::vector<std::string> owners;
  const auto add = [&](const std::string& owner) {
    owners.push_back(owner);
    if (has_console_) owners.push_back(as_owner_in_console(owner));
  };
  add(address);
  if (const std::string user = without_extension(address, delimiters_); user != address) add(user);
  if (!policy.rules.empty()) add(std::string(domain_of(address)));
  return owners;
}

RecipientLists Policies::lists_of(std::string_view path, const Policy& policy,
                                  const SenderLists& lists) const {
  RecipientLists found{.allow_only_verified = policy.allow_only_verified};
  if (lists.size() == 0) return found;
  for (const std::string& owner : owners_for(path, policy)) {
    if (const OwnedLists* owned = lists.of(owner)) found.owners.push_back(owned);
  }
  return found;
}

std::string without_extension(const std::string& address, std::string_view delimiters) {
  const std::size_t at_sign = std::min(address.rfind('@'), address.size());
  const std::size_t cut = address.find_first_of(delimiters);
  return cut == 0 || cut >= at_sign ? address : address.substr(0, cut) + address.substr(at_sign);
}

std::string describe_policies(const Settings& settings, std::size_t sender_lists) {
  const std::size_t count = settings.policies.size();
  std::vector<std::string> parts;
  if (count > 0) parts.push_back(fmt::format("{} {}", count, count == 1 ? "policy" : "policies"));
  if (!settings.sender_lists.empty() || sender_lists > 0)
    parts.push_back(count_of(sender_lists, "sender list"));
  return join(parts, " and ");
}

bool may_split_recipients(const Settings& settings, const Envelope& envelope) {
  return settings.split_recipients && !settings.dry_run &&
         envelope.auth_user.value_or("").empty() && is_remote(envelope.client_ip.value_or(""));
}

}  // namespace riddle
