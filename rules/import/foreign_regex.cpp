#include "rules/import/foreign_regex.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/strings.h"
#include "rules/match/regex_syntax.h"
#include "rules/operand.h"

namespace riddle {
namespace {

std::optional<char> plain_byte_in(std::string_view item) {
  if (item.size() == 1 && !is_one_of(item.front(), "\\^$.|?*+()[")) return item.front();
  const bool is_escaped_sign = item.size() == 2 && item.front() == '\\' && !is_alnum(item.back());
  return is_escaped_sign ? std::optional(item.back()) : std::nullopt;
}

// `text`, `\btext\b` or `^text$`, where the text may be a group of alternatives.
std::optional<Condition> as_plain_branch(std::string_view regex) {
  const auto [op, end] = take_prefix(regex, "\\b") ? std::pair(Operator::has, "\\b")
                         : take_prefix(regex, "^") ? std::pair(Operator::is, "$")
                                                   : std::pair(Operator::contains, "");
  Condition condition{.op = op};
  const bool is_group = take_prefix(regex, "(?:") || take_prefix(regex, "(");
  do {
    condition.typed.push_back(take_plain_text(regex));
  } while (is_group && take_prefix(regex, "|"));
  if ((is_group && !take_prefix(regex, ")")) || regex != end) return std::nullopt;
  const auto fits = [&](const std::string& text) {
    return !trim(text).empty() &&
           (condition.op != Operator::has || (is_alnum(text.front()) && is_alnum(text.back())));
  };
  return std::ranges::all_of(condition.typed, fits) ? std::optional(condition) : std::nullopt;
}

std::optional<Condition> as_plain(const Field& field, const ForeignRegex& regex) {
  if (regex.has('x')) return std::nullopt;
  Condition all{.field = field};
  for (const std::string_view branch : branches_of(regex.body)) {
    const std::optional<Condition> one = as_plain_branch(branch);
    if (!one || (!all.typed.empty() && one->op != all.op)) return std::nullopt;
    all.op = one->op;
    all.typed.insert(all.typed.end(), one->typed.begin(), one->typed.end());
  }
  const auto is_lost = [&](const std::string& text) {
    return (!regex.has('i') && std::ranges::any_of(text, is_alpha)) ||
           !operand_problem(all, text).empty();
  };
  if ((all.op == Operator::is && regex.has('m')) || std::ranges::any_of(all.typed, is_lost))
    return std::nullopt;
  if (all.op == Operator::is && all.typed.size() > 1) all.op = Operator::in;
  return all;
}

}  // namespace

std::string with_escaped_bytes(std::string_view regex) {
  std::string escaped;
  bool is_after_backslash = false;
  for (std::size_t next = 0; next < regex.size();) {
    const std::size_t start = next;
    const int character = next_character(regex, next);
    if (character >= ' ' || character == '\t') {
      escaped += regex.substr(start, next - start);
    } else {
      next = start + 1;
      escaped += fmt::format("{}x{:02x}", is_after_backslash ? "" : "\\",
                             static_cast<unsigned char>(regex[start]));
    }
    is_after_backslash = character == '\\' && !is_after_backslash;
  }
  return escaped;
}

std::vector<std::string_view> branches_of(std::string_view regex) {
  std::vector<std::string_view> branches;
  const char* start = regex.begin();
  int depth = 0;
  for (const std::string_view item : regex_items(regex)) {
    depth += item == "(" ? 1 : item == ")" ? -1 : 0;
    if (item != "|" || depth != 0) continue;
    branches.emplace_back(start, item.begin());
    start = item.end();
  }
  branches.emplace_back(start, regex.end());
  return branches;
}

std::string take_plain_text(std::string_view& regex) {
  std::string text;
  while (!regex.empty()) {
    const std::string_view item = first_item_of(regex);
    const std::optional<char> byte = plain_byte_in(item);
    if (!byte || is_repeat(first_item_of(regex.substr(item.size())))) break;
    text += *byte;
    regex.remove_prefix(item.size());
  }
  return text;
}

Condition condition_of(const Field& field, ForeignRegex regex, bool is_counted) {
  regex.body = with_escaped_bytes(regex.body);
  if (auto plain = is_counted ? std::nullopt : as_plain(field, regex)) return std::move(*plain);
  const Operator op =
      std::erase(regex.flags, 'i') > 0 ? Operator::matches : Operator::matches_verbatim;
  if (std::ranges::count(regex_items(regex.body), ".") == 0) std::erase(regex.flags, 's');
  Condition condition{.field = field, .op = op, .typed = {regex.text()}};
  const std::string problem = operand_problem(condition, condition.typed.front());
  if (!problem.empty()) fail("its pattern {}", problem);
  return condition;
}

}  // namespace riddle
