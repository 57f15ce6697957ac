// What is done with a message. Rules and settings say it with the same keys.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace riddle {

class YamlReader;
struct YamlNode;

enum class Action : std::uint8_t { accept, tag, quarantine, tempfail, reject, discard, redirect };
constexpr auto kActionNames = std::to_array<std::string_view>(
    {"accept", "tag", "quarantine", "tempfail", "reject", "discard", "redirect"});

constexpr std::string_view to_string(Action action) {
  return kActionNames[static_cast<std::size_t>(action)];
}

/// An action with its arguments, as a rule or a label has it.
struct ActionSetting {
  std::optional<Action> kind;
  /// For reject and tempfail. Either text alone, or `550 5.7.1 text`.
  std::string reply;
  std::string redirect_to;

  bool operator==(const ActionSetting&) const = default;
};

/// An SMTP reply. The codes may be empty.
struct Reply {
  std::string code;
  std::string enhanced_code;
  std::string text;
};

Reply parse_reply(std::string_view text);

/// Reads `action`, `reply` and `redirect_to` from a mapping.
ActionSetting read_action_setting(const YamlReader& reader, const YamlNode& map);

}  // namespace riddle
