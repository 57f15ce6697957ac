#include "rules/action.h"

#include <algorithm>

#include "base/strings.h"
#include "base/yaml/yaml_reader.h"

namespace riddle {
namespace {

// With its codes, a reply stays within SMTP's 512 bytes a line.
constexpr std::size_t kMaxReply = 400;

bool is_digits(std::string_view text) {
  return !text.empty() && text.size() <= 3 && std::ranges::all_of(text, is_digit);
}

std::string reply_problem(std::string_view text, std::optional<Action> action) {
  if (!std::ranges::all_of(text, [](char c) { return c == ' ' || is_graphic(c); })) {
    return "a reply must be one line of ASCII, as SMTP demands";
  }
  if (text.size() > kMaxReply) return fmt::format("a reply may have {} characters", kMaxReply);
  if (action && action != Action::reject && action != Action::tempfail) {
    return "a reply is sent only with reject or tempfail; remove it, or change the action";
  }
  const Reply reply = parse_reply(text);
  if (reply.code.empty()) return {};
  const char kind = reply.code.front();
  if (kind != '4' && kind != '5') return "a reply code must start with 4 or 5, as in 550";
  if (action == Action::reject && kind != '5') return "reject needs a 5xx code, such as 550";
  if (action == Action::tempfail && kind != '4') return "tempfail needs a 4xx code, such as 451";
  if (!reply.enhanced_code.empty() && !reply.enhanced_code.starts_with(std::string{kind, '.'})) {
    return fmt::format("after {} the enhanced code must start with {}.", reply.code, kind);
  }
  return {};
}

}  // namespace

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

ActionSetting read_action_setting(const YamlReader& reader, const YamlNode& map) {
  ActionSetting setting;
  const YamlNode* action = map.find("action");
  setting.kind = reader.choice<Action>(action, "action", kActionNames);

  const YamlNode* reply = map.find("reply");
  if (const auto text = reader.text(reply, "reply")) {
    setting.reply = trim(*text);
    const std::string problem = reply_problem(setting.reply, setting.kind);
    if (!problem.empty()) reader.error(*reply, "{}", problem);
  }

  const YamlNode* target = map.find("redirect_to");
  if (const auto address = reader.text(target, "redirect_to")) {
    setting.redirect_to = *address;
    const auto in_address = [](char c) { return is_graphic(c) && !is_one_of(c, "<>,"); };
    if (!contains(*address, "@") || !std::ranges::all_of(*address, in_address)) {
      reader.error(*target, "redirect_to must be one plain address, such as spam@example.org");
    } else if (setting.kind != Action::redirect) {
      reader.error(*target, "redirect_to needs \"action: redirect\"");
    }
  } else if (setting.kind == Action::redirect && target == nullptr) {
    reader.error(*action, "redirect needs an address; add \"redirect_to: name@example.org\"");
  }
  return setting;
}

}  // namespace riddle
