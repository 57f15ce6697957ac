#include "rules/action.h"

#include <algorithm>

#include "base/strings.h"
#include "base/yaml/yaml_reader.h"

namespace riddle {
namespace {

// With its codes, a reply stays within SMTP's 512 bytes a line.
bool is_digits(std::string_view text) {
  return !text.empty() && text.size() <= 3 && std::ranges::all_of(text, is_digit);
}

std::string reply_problem(std::string_view text, std::optional<Action> action) {
  if (!std::ranges::all_of(text, [](char c) { return c == ' ' || is_graphic(c); })) {
    return "a reply must be one line of ASCII, as SMTP demands";
  }
  if (text.size() > kMaxReply) return fmt::format("a reply may have {} characters", kMaxReply);
  if (action && !info(*action).refuses()) {
    return "a reply is sent only with reject or tempfail; remove it, or change or remove the "
           "action";
  }
  const Reply reply = parse_reply(text);
  if (reply.code.empty()) return {};
  const char kind = reply.code.front();
  if (kind != '4' && kind != '5') return "a reply code must start with 4 or 5, as in 550";
  if (action && (info(*action).fate == Fate::reject) != (kind == '5')) {
    return fmt::format("{} needs a {}", to_string(*action),
                       kind == '4' ? "5xx code, such as 550" : "4xx code, such as 451");
  }
  if (!reply.enhanced_code.empty() && !reply.enhanced_code.starts_with(std::string{kind, '.'})) {
    return fmt::format("after {} the enhanced code must start with {}.", reply.code, kind);
  }
  return {};
}

void check_arguments(const YamlReader& reader, const YamlNode& map, const ActionSetting& setting) {
  const auto text_at = [&](std::string_view key) {
    const YamlNode* node = map.find(key);
    return node != nullptr && node->kind == YamlNode::Kind::scalar ? node : nullptr;
  };
  if (const YamlNode* reply = text_at("reply")) {
    const std::string problem = reply_problem(setting.reply, setting.kind);
    if (!problem.empty()) reader.error(*reply, "{}", problem);
  }
  if (const YamlNode* target = text_at("redirect_to")) {
    if (!can_redirect_to(setting.redirect_to)) {
      reader.error(*target, "redirect_to must be one plain address, such as spam@example.org");
    } else if (setting.kind != Action::redirect) {
      reader.error(*target, "redirect_to needs \"action: redirect\"");
    }
  } else if (setting.kind == Action::redirect && map.find("redirect_to") == nullptr) {
    reader.error(*map.find("action"),
                 "redirect needs an address; add \"redirect_to: name@example.org\"");
  }
}

}  // namespace

std::vector<std::string_view> action_names(Fallback at_least) {
  std::vector<std::string_view> names;
  for (const ActionInfo& action : kActions) {
    if (action.fallback >= at_least) names.push_back(action.name);
  }
  return names;
}

bool can_redirect_to(std::string_view address) {
  const auto in_address = [](char c) { return is_graphic(c) && !is_one_of(c, "<>,"); };
  return contains(address, "@") && std::ranges::all_of(address, in_address);
}

Reply parse_reply(std::string_view text) {
  Reply reply;
  const auto first_word = [&] { return (text = trim(text)).substr(0, text.find(' ')); };
  if (const std::string_view word = first_word(); word.size() == 3 && is_digits(word)) {
    reply.code = word;
    text.remove_prefix(word.size());
    const auto numbers = split(first_word(), '.');
    if (numbers.size() == 3 && std::ranges::all_of(numbers, is_digits)) {
      reply.enhanced_code = first_word();
      text.remove_prefix(reply.enhanced_code.size());
    }
  }
  reply.text = trim(text);
  return reply;
}

std::optional<Action> read_action(const YamlReader& reader, const YamlNode* node,
                                  std::string_view what, Fallback at_least) {
  if (node == nullptr || !reader.choice<std::size_t>(node, what, action_names(at_least)))
    return std::nullopt;
  return std::ranges::find(kActions, node->text, &ActionInfo::name)->action;
}

ActionSetting read_action_setting(const YamlReader& reader, const YamlNode& map) {
  ActionSetting setting{read_action(reader, map.find("action"), "action")};
  for (const auto& [key, value, summary] : kActionArguments) {
    setting.*value = trim(reader.text(map.find(key), key).value_or(""));
  }
  check_arguments(reader, map, setting);
  return setting;
}

}  // namespace riddle
