#include "config/settings.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/strings.h"
#include "config/file/setting_table.h"
#include "config/site/site_rules.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxSettingsMegabytes = 1;

void check_retrain(const YamlReader& reader, const YamlNode& section,
                   const RetrainSettings& retrain) {
  if (retrain.max_age_days && *retrain.max_age_days <= retrain.min_age_days) {
    reader.error(*section.find("max_age_days"),
                 "max_age_days must be more than min_age_days, which is {}", retrain.min_age_days);
  }
  for (const std::string& id : retrain.pinned_rules) {
    if (std::ranges::count(retrain.veto_rules, id) == 0) continue;
    reader.error(*section.find("pinned_rules"), "{} is both pinned and vetoed", in_quotes(id));
  }
}

void check_fleet(const YamlReader& reader, const YamlNode& section, const FleetSettings& fleet) {
  if (!fleet.user.empty() && fleet.password_file.empty()) {
    reader.error(section, "a Redis user needs a password_file");
  }
  if (!fleet.key_file.empty() && fleet.cert_file.empty()) {
    reader.error(section, "key_file needs a cert_file");
  }
  if (!fleet.redis.url.empty() && !fleet.redis.tls &&
      (!fleet.ca_file.empty() || !fleet.cert_file.empty())) {
    reader.error(section, "certificates are used only with TLS; write rediss://, with two s");
  }
}

// Of the site or of a policy.
void refuse_holds(const YamlReader& reader, const YamlNode* section) {
  if (section == nullptr) return;
  const auto refuse = [&](const YamlNode& node) {
    reader.error(node, "hold keeps mail in the journal; {}", kWayToJournal);
  };
  const auto check = [&](const YamlNode* action) {
    if (action != nullptr && action->text == to_string(Action::hold)) refuse(*action);
  };
  for (const char* key : {"on_block", "on_limit"}) check(section->find(key));
  if (const YamlNode* thresholds = section->find("thresholds")) {
    if (const YamlNode* points = thresholds->find("hold")) refuse(*points);
  }
  if (const YamlNode* actions = section->find("actions")) {
    for (const auto& [label, keys] : actions->entries) check(keys->find("action"));
  }
  if (const YamlNode* policies = section->find("policies")) {
    for (const YamlNode* policy : policies->items) refuse_holds(reader, policy);
  }
}

void refuse_to_ask_for_verified(const YamlReader& reader, const YamlNode& section) {
  const YamlNode* flag = section.find("allow_only_verified");
  Diagnostics told_already;
  if (YamlReader(reader.path(), told_already).boolean(flag, "").value_or(false))
    reader.error(*flag, "nothing verifies senders; add \"verify: [spf, dkim, dmarc]\"");
  if (const YamlNode* policies = section.find("policies")) {
    for (const YamlNode* policy : policies->items) refuse_to_ask_for_verified(reader, *policy);
  }
}

// What no single key can tell.
void check_together(const YamlReader& reader, const YamlNode& root, const Settings& settings) {
  if (const YamlNode* retrain = root.find("retrain"))
    check_retrain(reader, *retrain, settings.retrain);
  if (settings.on_block && !has_sender_lists(settings)) {
    reader.error(*root.find("on_block"), "on_block needs block lists; add \"sender_lists: lists\"");
  }
  if (!settings.journal) refuse_holds(reader, &root);
  if (settings.dns.verify.empty() && !settings.parser.trusts_any_server())
    refuse_to_ask_for_verified(reader, root);
  for (const auto& [key, is_on] : {std::pair("journal", settings.journal.has_value()),
                                   std::pair("console", settings.console.has_value())}) {
    if (is_on && settings.state.empty() && settings.retrain.output.empty())
      reader.error(*root.find(key), "the {} needs a folder; add \"state: /var/lib/riddle\"", key);
  }
  const YamlNode* fleet = root.find("fleet");
  if (!settings.fleet || fleet->kind != YamlNode::Kind::map) return;
  check_fleet(reader, *fleet, *settings.fleet);
  if (settings.retrain.output.empty()) {
    reader.error(
        *fleet,
        "a fleet's rules need a file; add \"retrain: {{output: /var/lib/riddle/learned.yaml}}\"");
  }
}

void fill_in_dependent_defaults(Settings& settings) {
  if (!settings.dns.verify.empty() && settings.parser.own_authserv_id.empty())
    settings.parser.own_authserv_id = lower(host_name());
  settings.parser.has_dns_lists = !settings.dns.lists.empty();
  settings.parser.own_networks = settings.dns.own_networks;
  SocketAccess& socket = settings.process.socket;
  if (socket.owner.empty()) socket.owner = settings.process.user;
  // A group is named so that it can connect, which the usual umask would forbid.
  if (!socket.group.empty() && !socket.mode) socket.mode = 0660;
  if (settings.state.empty() && !settings.retrain.output.empty()) {
    settings.state = std::filesystem::absolute(settings.retrain.output).parent_path();
  }
  if (settings.retrain.spool.empty() && !settings.state.empty())
    settings.retrain.spool = usual_spool(settings);
}

void note_places_of_ids(const YamlReader& reader, const YamlNode* section,
                        RetrainSettings& retrain) {
  for (const char* key : {"pinned_rules", "veto_rules"}) {
    const YamlNode* ids = section == nullptr ? nullptr : section->find(key);
    if (ids == nullptr) continue;
    for (const YamlNode* id : ids->kind == YamlNode::Kind::scalar ? std::vector{ids} : ids->items) {
      retrain.places_of_ids[id->text] = {reader.path(), id->where};
    }
  }
}

// So that stored mail can be judged as it arrived.
void note_own_tags(const LabelActions& actions, ParserOptions& parser) {
  const auto add_once = [](std::vector<std::string>& all, const std::string& one) {
    if (!one.empty() && std::ranges::count(all, one) == 0) all.push_back(one);
  };
  for (const auto& [name, label] : actions) {
    OwnTags& tags = parser.own_tags[name];
    add_once(tags.subject_prefixes, label.subject_prefix);
    for (const auto& [header, value] : label.headers) add_once(tags.headers, lower(header));
  }
}

// A file gets one spelling, so that it is loaded once however many policies name it.
void unify_paths(Settings& settings) {
  if (settings.policies.empty()) return;
  std::map<std::filesystem::path, std::string> spellings;
  const auto unify = [&](std::vector<std::string>& paths) {
    for (std::string& path : paths) {
      std::error_code failure;
      const auto place =
          std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
      if (!failure) path = spellings.emplace(place, path).first->second;
    }
  };
  unify(settings.rules);
  for (PolicySettings& policy : settings.policies) {
    if (policy.rules) unify(*policy.rules);
  }
}

Settings read_settings(const YamlReader& reader, const YamlNode& root) {
  Settings settings{.path = reader.path()};
  as_section(setting_table(settings)).read(reader, root, "the settings");
  check_together(reader, root, settings);
  fill_in_dependent_defaults(settings);
  note_places_of_ids(reader, root.find("retrain"), settings.retrain);
  note_own_tags(settings.actions, settings.parser);
  for (const PolicySettings& policy : settings.policies) {
    if (policy.actions) note_own_tags(*policy.actions, settings.parser);
  }
  if (settings.console) add_to_policies(ConsolePaths(settings.state).rules(), settings);
  unify_paths(settings);
  return settings;
}

}  // namespace

Settings load_settings(const std::string& path, Diagnostics& diagnostics) {
  try {
    const YamlDocument document(read_text_file(path, kMaxSettingsMegabytes), path, diagnostics);
    if (document.root() == nullptr) return {};
    return read_settings(YamlReader(path, diagnostics), *document.root());
  } catch (const Error& error) {
    diagnostics.error(error);
    return {};
  }
}

Settings load_settings(const std::string& path) {
  Diagnostics diagnostics;
  Settings settings = load_settings(path, diagnostics);
  diagnostics.throw_if_errors();
  return settings;
}

bool is_settings_file(const std::string& path) {
  std::string text;
  try {
    text = read_text_file(path, kMaxSettingsMegabytes);
  } catch (const Error&) {
    return false;
  }
  Diagnostics ignored;
  const YamlDocument document(text, path, ignored);
  if (document.root() == nullptr) return false;
  const YamlNode* rules = document.root()->find("rules");
  if (rules != nullptr && !rules->items.empty()) {
    return rules->items.front()->kind == YamlNode::Kind::scalar;
  }
  if (rules != nullptr && rules->kind == YamlNode::Kind::scalar) return true;
  Settings unused;
  return std::ranges::any_of(setting_table(unused), [&](const Setting& row) {
    return document.root()->find(row.key) != nullptr &&
           std::ranges::count(kRuleSetKeys, row.key) == 0;
  });
}

std::vector<std::string_view> changes_needing_restart(Settings running, Settings loaded) {
  const SettingTable before = setting_table(running);
  const SettingTable after = setting_table(loaded);
  std::vector<std::string_view> keys;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].needs_restart && before[i].value.held != after[i].value.held)
      keys.push_back(before[i].key);
  }
  return keys;
}

}  // namespace riddle
