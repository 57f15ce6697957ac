#include "config/file/setting_values.h"

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "base/strings.h"
#include "mail/text/charset.h"

namespace riddle {
namespace {

std::optional<SocketAddress> read_address(const YamlReader& reader, const YamlNode& node,
                                          std::string_view key) {
  std::optional<SocketAddress> address;
  as_parsed({}, [&](const std::string& text) {
    address = parse_socket_address(text);
  }).read(reader, node, key);
  if (address && address->is_unix()) address->path = beside(reader.path(), address->path);
  return address;
}

mode_t parse_mode(std::string_view typed) {
  const std::string_view digits = typed.substr(typed.starts_with("0o") ? 2 : 0);
  mode_t mode = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), mode, 8);
  if (error != std::errc() || end != digits.end() || digits.size() < 3 || mode > 0777) {
    fail("{} is not a mode; write it as for chmod, such as 0660", in_quotes(typed));
  }
  return mode;
}

// A mapping with keys of the user's own.
SettingValue as_map(
    const schema::Json& of_value,
    std::function<void(const YamlReader&, const YamlNode& key, const YamlNode& value)> take) {
  return {.read =
              [take = std::move(take)](const YamlReader& reader, const YamlNode& map,
                                       std::string_view what) {
                if (!reader.is_map(&map, what)) return;
                for (const auto& [key, value] : map.entries) take(reader, *key, *value);
              },
          .schema = schema::map_of(of_value),
          .may_be_blank = true};
}

}  // namespace

SettingValue as_version() {
  return {[](const YamlReader& reader, const YamlNode& node, std::string_view /*key*/) {
            reader.check_version(&node);
          },
          schema::version()};
}

SettingValue as_rule_files_or_none(std::vector<std::string>& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view /*key*/) {
            for (const YamlNode* item : reader.items(&node, "\"rules\"")) {
              target.push_back(reader.file(item, "the path of a rule file"));
            }
            std::erase(target, "");
          },
          schema::one_or_more(schema::typed("string"))};
}

SettingValue as_rule_files(std::vector<std::string>& target) {
  SettingValue value = as_rule_files_or_none(target);
  value.read = [read = value.read](const YamlReader& reader, const YamlNode& node,
                                   std::string_view key) {
    read(reader, node, key);
    if (node.kind == YamlNode::Kind::list && node.items.empty()) {
      reader.error(node, "\"rules\" names no file; write \"rules: [local.yaml]\"");
    }
  };
  return value;
}

SettingValue as_charset(std::string& target) {
  return as_parsed(target, [&](const std::string& label) {
    if (!is_known_charset(label)) {
      fail("unknown charset {}; use a name such as utf-8 or windows-1252", in_quotes(label));
    }
    target = label;
  });
}

SettingValue as_authserv_ids(std::vector<std::string>& target) {
  const SettingValue one = as_parsed({}, [&](const std::string& id) {
    if (id.empty() || id.find_first_of(" ,;") != std::string::npos) {
      fail("{} is not one authserv-id; for several, write [a, b]", in_quotes(id));
    }
    target.push_back(id);
  });
  return {[one](const YamlReader& reader, const YamlNode& node, std::string_view /*key*/) {
            for (const YamlNode* item : reader.items(&node, "this list"))
              one.read(reader, *item, "an authserv-id");
          },
          schema::one_or_more(schema::typed("string"))};
}

SettingValue as_fallback(Action& target, Fallback use) {
  return {[use, &target](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = read_action(reader, &node, key, use).value_or(target);
          },
          schema::choice(action_names(use)), to_string(target)};
}

SettingValue as_address(SocketAddress& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = read_address(reader, node, key).value_or(target);
          },
          schema::text(), to_string(target)};
}

SettingValue as_address(std::optional<SocketAddress>& target) {
  return {[&](const YamlReader& reader, const YamlNode& node, std::string_view key) {
            target = read_address(reader, node, key);
          },
          schema::text(), target ? schema::Json(to_string(*target)) : schema::Json()};
}

SettingValue as_file_mode(std::optional<mode_t>& target) {
  return as_parsed(target ? schema::Json(*target) : schema::Json(),
                   [&](const std::string& text) { target = parse_mode(text); });
}

SettingValue as_redis_address(RedisAddress& target) {
  return as_parsed({}, [&](const std::string& text) { target = parse_redis_address(text); });
}

SettingValue as_labels(LabelActions& target, SettingTable (*table_of)(LabelSettings&)) {
  LabelSettings defaults;
  return as_map(as_section(table_of(defaults)).schema,
                [=, &target](const YamlReader& reader, const YamlNode& key, const YamlNode& value) {
                  LabelSettings& label = target[reader.name(&key, "a label").value_or("")];
                  if (value.kind == YamlNode::Kind::scalar) {
                    reader.error(value, "write the action as {{action: {}}}",
                                 printable(value.text));
                    return;
                  }
                  as_section(table_of(label)).read(reader, value, "a label's action");
                  label.action = read_action_setting(reader, value);
                });
}

SettingValue as_subject_prefix(std::string& target) {
  return as_parsed({}, [&](const std::string& text) {
    target = trim(text);
    if (printable(target) != target || target.size() > 40) {
      fail("subject_prefix must be one line of at most 40 bytes");
    }
  });
}

SettingValue as_headers(std::vector<std::pair<std::string, std::string>>& target) {
  return as_map(
      schema::text(), [&](const YamlReader& reader, const YamlNode& name, const YamlNode& value) {
        const std::string text = reader.text(&value, "a header").value_or("");
        if (!is_valid_name(name.text) || equals_ignoring_case(name.text, kVerdictHeader) ||
            equals_ignoring_case(name.text, kListedHeader) ||
            equals_ignoring_case(name.text, "subject")) {
          reader.error(name, "{} cannot be an added header; use a name such as X-Spam-Flag",
                       in_quotes(name.text));
        }
        if (!is_ascii(text) || printable(text) != text || text.size() > 900) {
          reader.error(value, "a header must be one line of ASCII, of at most 900 characters");
        }
        target.emplace_back(name.text, text);
      });
}

SettingValue as_mailboxes(RetrainSettings& retrain) {
  SettingValue value =
      as_map(schema::one_or_more(schema::typed("string")),
             [&](const YamlReader& reader, const YamlNode& key, const YamlNode& paths) {
               const std::string label = reader.name(&key, "a label").value_or("");
               for (const YamlNode* item : reader.items(&paths, key.text)) {
                 const bool at_home = item->text.starts_with('~');
                 retrain.mailboxes.emplace_back(
                     label, at_home ? item->text : reader.file(item, "a mailbox"));
               }
             });
  // As in the shipped settings.
  value.schema = schema::either({schema::typed("null"), value.schema});
  return value;
}

// Without mailboxes it has no effect, and released settings load whatever its value.
SettingValue as_subfolders(RetrainSettings& retrain) {
  SettingValue value = as_flag(retrain.subfolders);
  value.read = [&retrain, read = value.read](const YamlReader& reader, const YamlNode& node,
                                             std::string_view key) {
    if (!retrain.mailboxes.empty()) read(reader, node, key);
  };
  return value;
}

SettingValue as_learner_options(RetrainSettings& retrain) {
  return as_map(schema::text(),
                [&](const YamlReader& reader, const YamlNode& key, const YamlNode& value) {
                  std::string name = key.text;
                  std::ranges::replace(name, '_', '-');
                  retrain.options[name] = reader.text(&value, key.text).value_or("");
                });
}

SettingValue as_learner_option(RetrainSettings& retrain, const std::string& name) {
  return as_parsed({}, [&retrain, name](const std::string& text) { retrain.options[name] = text; });
}

}  // namespace riddle
