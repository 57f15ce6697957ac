#include "config/file/policy_values.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/fields/envelope.h"
#include "rules/file/condition_loader.h"

namespace riddle {
namespace {

void check_order(const YamlReader& reader, const YamlNode& section, const Thresholds& thresholds) {
  if (thresholds.hold && thresholds.quarantine) {
    reader.error(*section.find("hold"),
                 "hold keeps mail in the journal, and quarantine in the MTA; remove one of them");
    return;
  }
  std::string_view milder = "spam";
  double least = thresholds.spam;
  for (const auto& [key, value] : {std::pair{"hold", thresholds.hold},
                                   {"quarantine", thresholds.quarantine},
                                   {"reject", thresholds.reject}}) {
    if (!value) continue;
    if (*value < least) {
      reader.error(*section.find(key),
                   "the thresholds are out of order: {} is {}, below {} at {}; raise the one, or "
                   "lower the other",
                   key, *value, milder, least);
    }
    milder = key;
    least = *value;
  }
}

void check_conditions(const YamlReader& reader, const Expression& when) {
  for (const Expression& child : when.children) check_conditions(reader, child);
  if (when.kind == Expression::Kind::reference) {
    reader.diagnostics().error(reader.path(), when.where,
                               "a policy cannot name a rule; write its conditions here");
  }
  if (when.kind != Expression::Kind::condition || is_known_at_rcpt(when.condition.field.kind))
    return;
  reader.diagnostics().error(
      reader.path(), when.condition.where,
      fmt::format("a policy is chosen at RCPT, when {} is not known yet; test rcpt, rcpt.domain, "
                  "auth.user, mail_from or the client, or put this in a rule",
                  to_string(when.condition.field)));
}

void check_name(const YamlReader& reader, const YamlNode& node,
                std::span<const PolicySettings> all) {
  const std::string& name = all.back().name;
  const auto first = std::ranges::find(all, name, &PolicySettings::name);
  if (name == kDefaultPolicy) {
    reader.error(node, "\"{}\" stands for the site's own settings; choose another name", name);
  } else if (!name.empty() && &*first != &all.back()) {
    reader.error(node, "duplicate policy \"{}\", first on line {}; rename one", name,
                 first->where.line);
  }
}

}  // namespace

SettingValue as_thresholds(const Thresholds& thresholds, SettingTable rows) {
  SettingValue value = as_section(std::move(rows));
  value.read = [&thresholds, read = value.read](const YamlReader& reader, const YamlNode& node,
                                                std::string_view key) {
    const std::size_t errors = reader.diagnostics().errors();
    read(reader, node, key);
    if (reader.diagnostics().errors() == errors) check_order(reader, node, thresholds);
  };
  return value;
}

SettingValue as_policies(Settings& settings, SettingTable (*table_of)(PolicySettings&)) {
  const auto read = [=, &settings](const YamlReader& reader, const YamlNode& list,
                                   std::string_view key) {
    if (list.kind != YamlNode::Kind::list) {
      reader.error(list, "\"{}\" must be a list; start each policy with \"- name:\"", key);
    }
    ConditionLoader conditions(reader, settings.lists_of_policies);
    for (const YamlNode* item : list.items) {
      PolicySettings& policy = settings.policies.emplace_back(PolicySettings{.where = item->where});
      as_section(table_of(policy)).read(reader, *item, "a policy");
      check_name(reader, *item, settings.policies);
      if (const YamlNode* when = item->find("when")) policy.when = conditions.load(*when);
      check_conditions(reader, policy.when);
    }
  };
  PolicySettings defaults;
  return {.read = read,
          .schema = schema::list_of(as_section(table_of(defaults)).schema),
          .may_be_blank = true};
}

SettingValue as_envelope_conditions() { return {.schema = schema::reference("conditions")}; }

SettingValue as_block_action(std::optional<Action>& target) {
  static constexpr auto kChoices =
      std::to_array<std::string_view>({"tag", "quarantine", "reject", "discard", "hold"});
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            if (reader.choice<std::size_t>(&node, key, kChoices))
              target = read_action(reader, &node, key);
          },
          schema::choice(kChoices)};
}

SettingValue as_delimiters(std::string& target) {
  return as_parsed({}, [&](const std::string& text) {
    if (!std::ranges::all_of(text, [](char c) { return is_one_of(c, "+-=_.#~%/"); })) {
      fail("{} cannot be a recipient delimiter; write \"+\", or \"+-\" for either",
           in_quotes(text));
    }
    target = text;
  });
}

}  // namespace riddle
