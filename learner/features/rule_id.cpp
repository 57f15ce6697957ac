#include "learner/features/rule_id.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxLabel = 24;
constexpr std::size_t kMaxHint = 20;

// Ids were first made from the plain fields, and admins' pins and vetoes name them.
Condition on_plain_field(Condition condition) {
  using enum FieldKind;
  for (const auto& [shown, plain] :
       {std::pair{body_shown, body}, {subject_shown, subject}, {url_shown, url}}) {
    if (condition.field.kind == shown) condition.field.kind = plain;
  }
  return condition;
}

std::string key_of(const Expression& expression) {
  if (expression.kind == Expression::Kind::condition)
    return on_plain_field(expression.condition).key();
  std::vector<std::string> parts;
  for (const Expression& child : expression.children) parts.push_back(key_of(child));
  std::ranges::sort(parts);
  return fmt::format("{}({})", static_cast<int>(expression.kind), join(parts, ","));
}

std::string hint_of(const Expression& part) {
  const Condition condition = on_plain_field(*conditions_in(part).front());
  std::string text =
      condition.field.name.empty() ? to_string(condition.field) : condition.field.name;
  if (condition.typed.size() == 1 && std::ranges::any_of(condition.typed.front(), is_alnum)) {
    text = condition.typed.front();
  }
  std::string hint = part.kind == Expression::Kind::negation ? "no-" : "";
  for (const char c : text) {
    if (is_alnum(c)) {
      hint += c;
    } else if (!hint.empty() && hint.back() != '-') {
      hint += '-';
    }
  }
  hint.resize(std::min(hint.size(), kMaxHint));
  return hint.ends_with('-') ? hint : hint + "-";
}

}  // namespace

std::string learned_id(const Rule& rule) {
  // Not the first as written: the same conditions in another order are the same rule.
  const Expression& named = *std::ranges::min_element(
      rule.when.children, {},
      [](const Expression& part) { return std::pair(part.kind, key_of(part)); });
  return fmt::format("{}-{}{:06x}", rule.label.substr(0, kMaxLabel), hint_of(named),
                     hash_of(rule.label + key_of(rule.when)) & 0xffffff);
}

}  // namespace riddle
