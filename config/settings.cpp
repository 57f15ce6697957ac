#include "config/settings.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/strings.h"
#include "base/yaml/yaml_reader.h"
#include "mail/text/charset.h"
#include "rules/file/rule_loader.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxSettingsMegabytes = 1;

class SettingsLoader {
 public:
  SettingsLoader(const std::string& path, Diagnostics& diagnostics) : reader_(path, diagnostics) {}

  Settings load(const YamlNode* root) {
    if (!reader_.is_map(root, "the settings", kSettingsKeys)) return settings_;
    reader_.require_version(*root);
    settings_.process = read_process_settings(reader_, *root);
    load_rule_paths(reader_.require(*root, "rules", "\"rules: [local.yaml]\""));
    if (const YamlNode* actions = root->find_filled("actions");
        reader_.is_map(actions, "actions")) {
      for (const auto& [label, entry] : actions->entries) {
        settings_.actions[reader_.name(label, "a label").value_or("")] = load_label(*entry);
      }
    }
    settings_.dry_run = reader_.boolean(root->find("dry_run"), "dry_run").value_or(false);
    load_action(*root, "on_error", kOnErrorNames, settings_.on_error);
    load_action(*root, "on_limit", kOnLimitNames, settings_.on_limit);
    load_limits(root->find_filled("limits"));
    load_reading(*root);
    settings_.retrain = read_retrain_settings(reader_, root->find_filled("retrain"));
    settings_.state = reader_.file(root->find("state"), "state");
    if (settings_.state.empty() && !settings_.retrain.output.empty()) {
      settings_.state = std::filesystem::absolute(settings_.retrain.output).parent_path();
    }
    load_fleet(root->find_filled("fleet"));
    return settings_;
  }

 private:
  void load_fleet(const YamlNode* node) {
    settings_.fleet = read_fleet_settings(reader_, node);
    if (settings_.fleet && settings_.retrain.output.empty()) {
      reader_.error(*node,
                    "a fleet's rules need a file; add \"retrain: {{output: "
                    "/var/lib/riddle/learned.yaml}}\"");
    }
  }

  void load_rule_paths(const YamlNode* node) {
    for (const YamlNode* item : reader_.items(node, "\"rules\"")) {
      settings_.rules.push_back(reader_.file(item, "the path of a rule file"));
    }
    std::erase(settings_.rules, "");
    if (node != nullptr && node->kind == YamlNode::Kind::list && node->items.empty()) {
      reader_.error(*node, "\"rules\" names no file; write \"rules: [local.yaml]\"");
    }
  }

  LabelSettings load_label(const YamlNode& node) const {
    LabelSettings label;
    if (node.kind == YamlNode::Kind::scalar) {
      reader_.error(node, "write the action as {{action: {}}}", printable(node.text));
      return label;
    }
    if (!reader_.is_map(&node, "a label's action", kLabelKeys)) return label;
    label.action = read_action_setting(reader_, node);
    const YamlNode* prefix = node.find("subject_prefix");
    label.subject_prefix = trim(reader_.text(prefix, "subject_prefix").value_or(""));
    if (printable(label.subject_prefix) != label.subject_prefix ||
        label.subject_prefix.size() > 40) {
      reader_.error(*prefix, "subject_prefix must be one line of at most 40 bytes");
    }
    if (const YamlNode* headers = node.find_filled("headers"); reader_.is_map(headers, "headers")) {
      for (const auto& [name, value] : headers->entries) {
        label.headers.push_back(load_header(*name, *value));
      }
    }
    return label;
  }

  std::pair<std::string, std::string> load_header(const YamlNode& name,
                                                  const YamlNode& value) const {
    const std::string text = reader_.text(&value, "a header").value_or("");
    if (!is_valid_name(name.text) || equals_ignoring_case(name.text, kVerdictHeader) ||
        equals_ignoring_case(name.text, "subject")) {
      reader_.error(name, "{} cannot be an added header; use a name such as X-Spam-Flag",
                    in_quotes(name.text));
    }
    if (!is_ascii(text) || printable(text) != text || text.size() > 900) {
      reader_.error(value, "a header must be one line of ASCII, of at most 900 characters");
    }
    return {name.text, text};
  }

  void load_action(const YamlNode& root, std::string_view key, Names allowed,
                   Action& action) const {
    if (const auto index = reader_.choice<std::size_t>(root.find(key), key, allowed)) {
      action = static_cast<Action>(std::ranges::find(kActionNames, allowed[*index]) -
                                   kActionNames.begin());
    }
  }

  void load_limits(const YamlNode* node) {
    if (!reader_.is_map(node, "limits", kLimitKeys)) return;
    const auto load = [&](std::string_view key, std::size_t least, std::size_t most, auto& limit) {
      if (const auto value = reader_.count(node->find(key), key, least, most)) {
        limit = std::remove_reference_t<decltype(limit)>(*value);
      }
    };
    load("mime_depth", 1, 1000, settings_.parser.limits.mime_depth);
    load("mime_parts", 1, 1'000'000, settings_.parser.limits.mime_parts);
    load("header_bytes", 1 << 10, 64 << 20, settings_.parser.limits.header_bytes);
    // MTAs send the body in packets of 64 KB.
    load("packet_bytes", 1 << 16, 64 << 20, settings_.limits.packet_bytes);
    load("connections", 1, 1'000'000, settings_.limits.connections);
    load("idle_seconds", 1, 86'400, settings_.limits.idle);
    load("drain_seconds", 1, 3600, settings_.limits.drain);
  }

  void load_reading(const YamlNode& root) {
    const YamlNode* charset = root.find("default_charset");
    if (const auto label = reader_.text(charset, "default_charset")) {
      settings_.parser.default_charset = *label;
      if (!is_known_charset(*label)) {
        reader_.error(*charset, "unknown charset {}; use a name such as utf-8 or windows-1252",
                      in_quotes(*label));
      }
    }
    for (const YamlNode* item : reader_.items(root.find("trusted_authserv_ids"), "this list")) {
      const auto id = reader_.text(item, "an authserv-id");
      if (id && (id->empty() || id->find_first_of(" ,;") != std::string::npos)) {
        reader_.error(*item, "{} is not one authserv-id; for several, write [a, b]",
                      in_quotes(*id));
      }
      settings_.parser.trusted_authserv_ids.push_back(id.value_or(""));
    }
  }

  YamlReader reader_;
  Settings settings_;
};

}  // namespace

Settings load_settings(const std::string& path, Diagnostics& diagnostics) {
  try {
    const YamlDocument document(read_text_file(path, kMaxSettingsMegabytes), path, diagnostics);
    return SettingsLoader(path, diagnostics).load(document.root());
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
  return std::ranges::any_of(kSettingsKeys, [&](std::string_view key) {
    return document.root()->find(key) != nullptr && std::ranges::count(kRuleSetKeys, key) == 0;
  });
}

}  // namespace riddle
