// What is done with a message. Rules and settings say it with the same keys.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

class YamlReader;
struct YamlNode;

enum class Action : std::uint8_t {
#define RIDDLE_ACTION(name, ...) name,
#include "rules/action_table.def"
#undef RIDDLE_ACTION
};

/// What the MTA is told to do. Only a message that it takes to deliver can be changed. One that is
/// held, it discards.
enum class Fate : std::uint8_t { deliver, hold, defer, reject, discard };

/// Which of the settings `on_limit` and `on_error` may name an action.
enum class Fallback : std::uint8_t { never, on_limit, on_limit_or_error };

struct ActionInfo {
  Action action;
  std::string_view name;
  Fate fate;
  /// Whether the message gets `X-Riddle`, and its label's headers and subject prefix.
  bool tags;
  Fallback fallback;
  std::string_view summary;

  /// Whether the sender gets a reply.
  bool refuses() const { return fate == Fate::defer || fate == Fate::reject; }
};

inline constexpr auto kActions = std::to_array<ActionInfo>({
#define RIDDLE_ACTION(name, fate, tags, fallback, summary) \
  {Action::name, #name, Fate::fate, tags, Fallback::fallback, summary},
#include "rules/action_table.def"
#undef RIDDLE_ACTION
});

constexpr const ActionInfo& info(Action action) {
  return kActions[static_cast<std::size_t>(action)];
}
constexpr std::string_view to_string(Action action) { return info(action).name; }

/// Of all actions, or of those that may be such a fallback.
std::vector<std::string_view> action_names(Fallback at_least = Fallback::never);

/// An action with its arguments, as a rule or a label has it.
struct ActionSetting {
  std::optional<Action> kind;
  /// Either text alone, or `550 5.7.1 text`.
  std::string reply;
  std::string redirect_to;

  bool operator==(const ActionSetting&) const = default;
};

/// A key that may stand beside `action`. It is read, written, compared and offered from this row.
struct ActionArgument {
  std::string_view key;
  std::string ActionSetting::* value;
  std::string_view summary;
};

inline constexpr auto kActionArguments = std::to_array<ActionArgument>({
    {"reply", &ActionSetting::reply, "For `reject` and `tempfail`, as in `550 5.7.1 No thanks`."},
    {"redirect_to", &ActionSetting::redirect_to, "For `redirect`: the new recipient."},
});

/// Whether it is one plain address.
bool can_redirect_to(std::string_view address);

constexpr std::size_t kMaxReply = 400;

/// An SMTP reply. The codes may be empty.
struct Reply {
  std::string code;
  std::string enhanced_code;
  std::string text;
};

Reply parse_reply(std::string_view text);

/// A null node gives nothing, as with YamlReader.
std::optional<Action> read_action(const YamlReader& reader, const YamlNode* node,
                                  std::string_view what, Fallback at_least = Fallback::never);

/// Reads `action` and its arguments from a mapping.
ActionSetting read_action_setting(const YamlReader& reader, const YamlNode& map);

}  // namespace riddle
