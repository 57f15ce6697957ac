// Reads typed values out of a YAML tree. A fault is reported and reading goes on, so that the user
// sees all faults at once.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/yaml/yaml.h"

namespace riddle {

using Names = std::span<const std::string_view>;

constexpr std::string_view kVersionHint = "\"version: 1\" at the top";

/// Each reading function takes a null node for a key that is absent, and then returns nothing.
/// `what` names the value in messages.
class YamlReader {
 public:
  YamlReader(std::string path, Diagnostics& diagnostics)
      : path_(std::move(path)), diagnostics_(diagnostics) {}

  const std::string& path() const { return path_; }
  Diagnostics& diagnostics() const { return diagnostics_; }

  template <class... Args>
  void error(const YamlNode& node, fmt::format_string<Args...> format, Args&&... args) const {
    diagnostics_.error(path_, node.where, fmt::format(format, std::forward<Args>(args)...));
  }

  void error(const YamlNode& node, const Error& caught) const {
    diagnostics_.error(path_, node.where, caught);
  }

  /// Whether `node` is a mapping. If `keys` are given, any other key is reported.
  bool is_map(const YamlNode* node, std::string_view what, Names keys = {}) const;
  const YamlNode* require(const YamlNode& map, std::string_view key, std::string_view hint) const;
  /// Reports a `version` that this program does not read.
  void check_version(const YamlNode* node) const;

  /// The items of a list; any other value is a list of one.
  std::vector<const YamlNode*> items(const YamlNode* node, std::string_view what) const;
  std::optional<std::string> text(const YamlNode* node, std::string_view what) const;
  /// Letters, digits, `.`, `_` and `-`, so that it is safe in a header or a log.
  std::optional<std::string> name(const YamlNode* node, std::string_view what) const;
  /// A path as seen from the YAML file, or else nothing.
  std::string file(const YamlNode* node, std::string_view what) const;
  std::optional<bool> boolean(const YamlNode* node, std::string_view what) const;
  /// May end in `%`, `KB`, `MB` or `GB`.
  std::optional<double> number(const YamlNode* node, std::string_view what, double least,
                               double most) const;
  std::optional<std::size_t> count(const YamlNode* node, std::string_view what, std::size_t least,
                                   std::size_t most) const;

  /// `names` are in the order of the enumeration.
  template <class Enum>
  std::optional<Enum> choice(const YamlNode* node, std::string_view what, Names names) const {
    const auto index = choice_index(node, what, names);
    return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
  }

 private:
  std::optional<std::size_t> choice_index(const YamlNode* node, std::string_view what,
                                          Names names) const;

  std::string path_;
  Diagnostics& diagnostics_;
};

/// A number that may end in `%`, `KB`, `MB` or `GB`.
std::optional<double> parse_quantity(std::string_view text);

/// Whether `text` can be a rule id or a label.
bool is_valid_name(std::string_view text);

}  // namespace riddle
