#include "base/yaml/yaml_reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/files.h"
#include "base/strings.h"

namespace riddle {
namespace {

using NodeKind = YamlNode::Kind;

std::string describe(const YamlNode& node) {
  if (node.kind == NodeKind::scalar) return in_quotes(node.text);
  if (node.kind == NodeKind::empty) return "nothing";
  return node.kind == NodeKind::list ? "a list" : "a mapping";
}

}  // namespace

std::optional<double> parse_quantity(std::string_view text) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>(
      {{"kb", 1 << 10}, {"mb", 1 << 20}, {"gb", 1 << 30}});
  const std::string typed = lower(trim(text));
  const auto before = [&](std::string_view unit) {
    return parse_number(trim(std::string_view(typed).substr(0, typed.size() - unit.size())));
  };
  if (typed.ends_with('%')) {
    const auto percent = before("%");
    return percent ? std::optional(*percent / 100) : std::nullopt;
  }
  for (const auto& [unit, bytes] : kUnits) {
    if (!typed.ends_with(unit)) continue;
    const auto count = before(unit);
    return count ? std::optional(*count * bytes) : std::nullopt;
  }
  return parse_number(typed);
}

bool is_valid_name(std::string_view text) {
  const auto allowed = [](char c) { return is_alnum(c) || is_one_of(c, "._-"); };
  return !text.empty() && text.size() <= 64 && std::ranges::all_of(text, allowed);
}

bool YamlReader::is_map(const YamlNode* node, std::string_view what, Names keys) const {
  if (node == nullptr) return false;
  if (node->kind != NodeKind::map) {
    const bool lacks_space = node->kind == NodeKind::scalar && contains(node->text, ":");
    error(*node, "{} must be a mapping of \"key: value\", not {}{}", what, describe(*node),
          lacks_space ? "; put a space after the colon" : "");
    return false;
  }
  for (const auto& [key, value] : node->entries) {
    if (!keys.empty() && std::ranges::count(keys, key->text) == 0) {
      error(*key, "unknown key {} in {}{}", in_quotes(key->text), what, suggest(key->text, keys));
    }
  }
  return true;
}

const YamlNode* YamlReader::require(const YamlNode& map, std::string_view key,
                                    std::string_view hint) const {
  const YamlNode* value = map.find(key);
  if (value == nullptr) error(map, "\"{}\" is missing; add {}", key, hint);
  return value;
}

void YamlReader::check_version(const YamlNode* node) const {
  if (const auto version = text(node, "version"); version && parse_number(*version) != 1) {
    error(*node, "version {} is not one that this riddle reads; use \"version: 1\", or upgrade",
          in_quotes(*version));
  }
}

std::vector<const YamlNode*> YamlReader::items(const YamlNode* node, std::string_view what) const {
  if (node == nullptr) return {};
  if (node->kind == NodeKind::list) return node->items;
  if (node->kind != NodeKind::empty) return {node};
  error(*node, "{} has no value; write [] if it is meant to be empty", what);
  return {};
}

std::optional<std::string> YamlReader::text(const YamlNode* node, std::string_view what) const {
  if (node == nullptr) return std::nullopt;
  if (node->kind == NodeKind::scalar) return node->text;
  if (node->kind == NodeKind::empty) {
    error(*node, "{} has no value; add one, in quotes if it starts with # or &", what);
  } else {
    error(*node, "{} must be text, not {}; quote text that starts with [ or {{", what,
          describe(*node));
  }
  return std::nullopt;
}

std::optional<std::string> YamlReader::name(const YamlNode* node, std::string_view what) const {
  auto value = text(node, what);
  if (!value || is_valid_name(*value)) return value;
  error(*node, "{} cannot be {}; use 1 to 64 of a-z, A-Z, 0-9, \".\", \"_\" and \"-\"",
        in_quotes(*value), what);
  return std::nullopt;
}

std::string YamlReader::file(const YamlNode* node, std::string_view what) const {
  const auto value = text(node, what);
  if (value && value->empty()) error(*node, "{} is empty; give a path", what);
  return value ? beside(path_, *value) : "";
}

std::optional<bool> YamlReader::boolean(const YamlNode* node, std::string_view what) const {
  const auto value = text(node, what);
  if (!value) return std::nullopt;
  const std::string word = lower(*value);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  error(*node, "{} must be true or false, not {}", what, describe(*node));
  return std::nullopt;
}

std::optional<double> YamlReader::number(const YamlNode* node, std::string_view what, double least,
                                         double most) const {
  const auto value = text(node, what);
  if (!value) return std::nullopt;
  const auto quantity = parse_quantity(*value);
  if (!quantity) {
    error(*node, "{} must be a number such as 1500 or 0.5, not {}", what, describe(*node));
  } else if (*quantity < least || *quantity > most) {
    error(*node, "{} must be from {} to {}, not {}", what, least, most, *value);
    return std::nullopt;
  }
  return quantity;
}

std::optional<std::size_t> YamlReader::count(const YamlNode* node, std::string_view what,
                                             std::size_t least, std::size_t most) const {
  const auto value = number(node, what, static_cast<double>(least), static_cast<double>(most));
  if (!value) return std::nullopt;
  if (*value == std::floor(*value)) return static_cast<std::size_t>(*value);
  error(*node, "{} must be a whole number, not {}", what, node->text);
  return std::nullopt;
}

std::optional<std::size_t> YamlReader::choice_index(const YamlNode* node, std::string_view what,
                                                    Names names) const {
  const auto value = text(node, what);
  if (!value) return std::nullopt;
  const auto found = std::ranges::find(names, *value);
  if (found != names.end()) return found - names.begin();
  error(*node, "unknown {} {}{}", what, in_quotes(*value), suggest(*value, names));
  return std::nullopt;
}

}  // namespace riddle
