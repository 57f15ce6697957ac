#include "rules/operand.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/net/network.h"
#include "base/strings.h"
#include "base/yaml/yaml_reader.h"
#include "mail/defect.h"
#include "mail/fields/domain.h"
#include "mail/text/fold.h"
#include "mail/text/line_ends.h"
#include "mail/text/words.h"
#include "rules/match/regex_syntax.h"
#include "rules/pasted_names.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxOperandBytes = 8192;
// SpamAssassin's tags make long regexes. This is nearly the most that Hyperscan takes.
constexpr std::size_t kMaxOperandOnBytes = 15'000;

// Folds what is not ASCII, so that a regex for `Straße` finds the folded `strasse`. Hyperscan
// ignores ASCII case itself.
std::string fold_regex(std::string_view regex) {
  std::string folded;
  bool in_class = false;
  for (std::size_t next = 0; next < regex.size();) {
    const std::size_t start = next;
    const int character = next_character(regex, next);
    if (character == '\\' && next < regex.size()) next_character(regex, next);
    if (character == '[' || character == ']') in_class = character == '[';
    const std::string_view typed = regex.substr(start, next - start);
    const std::string simple = character < 0x80 || in_class ? std::string(typed) : fold(typed);
    folded += simple == typed || simple.empty() ? std::string(typed) : "(?:\\Q" + simple + "\\E)";
  }
  return folded;
}

bool has_sign_of_letters(std::string_view text) {
  for (std::size_t next = 0; next < text.size();) {
    if (is_sign_of_letters(static_cast<char32_t>(next_character(text, next)))) return true;
  }
  return false;
}

std::string comparable_operand(const Condition& condition, const std::string& operand) {
  const FieldType type = info(condition.field.kind).type;
  if (keeps_bytes(type) || type == FieldType::ip) return operand;
  if (type == FieldType::number) return fmt::format("{}", parse_quantity(operand).value_or(0));
  if (condition.op == Operator::matches_verbatim) return operand;
  if (condition.op == Operator::matches) return fold_regex(operand);
  if (condition.op == Operator::under)
    return comparable_name(FieldType::domain, without_lead(operand));

  const bool whole = compares_whole_values(condition.op);
  if (whole && is_name(type)) return comparable_name(type, trim(operand));
  const bool extension = whole && condition.field.kind == FieldKind::attachment_extension;
  std::string folded = fold(extension ? without_lead(operand) : operand);
  if (condition.op == Operator::contains && !folded.empty()) {
    if (is_space(operand.front())) folded.insert(0, " ");
    if (is_space(operand.back())) folded += ' ';
  }
  return folded;
}

std::string phrase_problem(const std::string& operand) {
  const std::vector<std::string> words = words_of(operand);
  if (words.empty() && !has_sign_of_letters(operand))
    return "has no word in it, and \"has\" compares words; use \"contains\"";
  const auto too_long = [](const std::string& word) { return word.size() > kMaxWordBytes; };
  if (words.size() > kMaxPhraseWords || std::ranges::any_of(words, too_long)) {
    return fmt::format("is past the limit of {} words, or of {} bytes a word; use \"contains\"",
                       kMaxPhraseWords, kMaxWordBytes);
  }
  return {};
}

std::string regex_problem(const Condition& condition, const std::string& operand) {
  if (contains(operand, "\b") || contains(operand, {"\0", 1})) {
    return "has a control character, from an escape in double quotes; use 'single quotes'";
  }
  const FieldInfo& field = info(condition.field.kind);
  const std::string reason = field.type == FieldType::bytes
                                 ? why_pcre_refuses(operand, RegexInput::bytes)
                                 : why_refused(comparable_operand(condition, operand),
                                               regex_input_of(condition), field.streamed());
  return reason.empty() ? "" : "is a regex that cannot be used: " + reason;
}

std::string name_problem(const Condition& condition, const std::string& operand) {
  if (info(condition.field.kind).type == FieldType::ip) {
    return parse_network(operand) ? "" : "is not an IP address or a block such as 192.0.2.0/24";
  }
  const bool is_under = condition.op == Operator::under;
  const std::string_view name = is_under ? without_lead(operand) : operand;
  const FieldKind kind = condition.field.kind;
  if (name.starts_with('<')) return "has angle brackets; leave them out (a bounce is \"\")";
  if ((name.starts_with('*') && !takes_wildcards(condition)) || name.starts_with('.') ||
      name.starts_with('@')) {
    return "looks like a wildcard, but is compared as it stands; use \"under\" for a whole domain";
  }
  const bool wants_domain = is_under || info(kind).type == FieldType::domain;
  if (wants_domain &&
      (name.find_first_of("@/ \t,;*\"") != std::string_view::npos || (is_under && name.empty()))) {
    return "is not a domain; write one name, such as example.org";
  }
  return {};
}

}  // namespace

std::string_view without_lead(std::string_view text) {
  text = trim(text);
  for (const std::string_view lead : {"*.", "*@", ".", "@"}) {
    if (text.starts_with(lead)) return text.substr(lead.size());
  }
  return text;
}

std::string operand_problem(const Condition& condition, const std::string& operand) {
  const FieldType type = info(condition.field.kind).type;
  const std::size_t most = type == FieldType::bytes ? kMaxOperandOnBytes : kMaxOperandBytes;
  if (operand.size() > most) return fmt::format("is longer than the limit of {} bytes", most);
  if (lists_names(condition)) {
    for (const std::string& name : names_meant(condition, operand)) {
      if (std::string problem = name_problem(condition, name); !problem.empty()) return problem;
    }
    return {};
  }
  if (type == FieldType::number) return parse_quantity(operand) ? "" : "is not a number";
  if (condition.op == Operator::has) return phrase_problem(operand);
  if (takes_regex(condition.op)) return regex_problem(condition, operand);
  if (condition.op == Operator::contains) {
    return comparable_operand(condition, operand).empty()
               ? "is empty once invisible characters are removed; test a raw field for those"
               : "";
  }
  if (condition.field.kind == FieldKind::defect &&
      std::ranges::count(kDefectNames, lower(operand)) == 0) {
    return "is not the name of a defect" + suggest(operand, kDefectNames);
  }
  return {};
}

bool lists_names(const Condition& condition) {
  const FieldKind kind = condition.field.kind;
  if (condition.op == Operator::under) return true;
  // A client may say anything in HELO, and a login name has no fixed form.
  return compares_whole_values(condition.op) && kind != FieldKind::helo &&
         kind != FieldKind::auth_user &&
         (is_name(info(kind).type) || info(kind).type == FieldType::ip);
}

std::vector<std::string> names_meant(const Condition& condition, const std::string& operand) {
  const bool is_under = condition.op == Operator::under;
  return names_in(operand, is_under ? FieldType::domain : info(condition.field.kind).type);
}

bool mixes_map_actions(const Condition& condition) {
  const auto has = [&](MapAction action) {
    return std::ranges::any_of(condition.operands(), [&](const std::string& line) {
      return map_action_of(line) == action;
    });
  };
  return lists_names(condition) && has(MapAction::allows) && has(MapAction::other);
}

std::vector<std::string> comparable_operands(const Condition& condition) {
  std::vector<std::string> forms;
  forms.reserve(condition.operands().size());
  const bool is_mixed = mixes_map_actions(condition);
  for (const std::string& operand : condition.operands()) {
    if (!lists_names(condition)) {
      forms.push_back(comparable_operand(condition, operand));
    } else if (!is_mixed || map_action_of(operand) == MapAction::none) {
      for (const std::string& name : names_meant(condition, operand))
        forms.push_back(comparable_operand(condition, name));
    }
  }
  return forms;
}

std::string comparable_name(FieldType type, std::string_view name) {
  const std::size_t at_sign = name.rfind('@');
  if (type == FieldType::address && at_sign == std::string_view::npos) return fold(name);
  const std::size_t start = type == FieldType::address ? at_sign + 1 : 0;
  return fold(name.substr(0, start)) + spellings_of(name.substr(start)).unicode;
}

std::string comparable(const Condition& condition, std::string_view value) {
  const FieldType type = info(condition.field.kind).type;
  if (keeps_bytes(type)) return std::string(value);
  if (condition.op == Operator::matches_verbatim) return std::string(LineEnds().feed(value));
  const bool is_whole = compares_whole_values(condition.op) || condition.op == Operator::under;
  return is_whole && is_name(type) ? comparable_name(type, value) : fold(value);
}

RegexInput regex_input_of(const Condition& condition) {
  if (keeps_bytes(info(condition.field.kind).type)) return RegexInput::bytes;
  return condition.op == Operator::matches_verbatim ? RegexInput::verbatim : RegexInput::folded;
}

std::string regex_on_bytes(Operator op, const std::string& operand) {
  if (op == Operator::matches_verbatim) return operand;
  if (op == Operator::matches) return "(?i)" + operand;
  const std::string text = escape_regex(operand);
  if (compares_whole_values(op)) return "(?i)^" + text + "$";
  if (op != Operator::has || operand.empty()) return "(?i)" + text;
  const auto edge = [](char c) { return is_alnum(c) || c == '_' ? "\\b" : ""; };
  return fmt::format("(?i){}{}{}", edge(operand.front()), text, edge(operand.back()));
}

bool takes_wildcards(const Condition& condition) {
  return compares_whole_values(condition.op) &&
         info(condition.field.kind).type == FieldType::address;
}

bool compare(double value, Operator op, double bound) {
  if (op == Operator::gt) return value > bound;
  if (op == Operator::ge) return value >= bound;
  return op == Operator::lt ? value < bound : value <= bound;
}

}  // namespace riddle
