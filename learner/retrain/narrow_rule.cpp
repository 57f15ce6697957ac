#include "learner/retrain/narrow_rule.h"

#include <algorithm>

#include "base/strings.h"
#include "learner/features/word_runs.h"
#include "mail/text/words.h"
#include "rules/operand.h"

namespace riddle {
namespace {

constexpr std::string_view kNarrowIdPrefix = "marked-";
constexpr std::size_t kWordsQuoted = 8;

class NarrowConditions {
 public:
  explicit NarrowConditions(const FieldValues& fields) : fields_(fields) {}

  void add_value(const Field& field) {
    const std::vector<std::string>& values = fields_.of(field);
    if (!values.empty()) add({.field = field, .op = Operator::is, .typed = {values.front()}});
  }

  // Its first words and its last. Returns whether it has any.
  bool add_words(const Field& field) {
    const auto runs = word_runs(fields_.of(field), [](std::string_view /*word*/) { return true; });
    if (runs.empty()) return false;
    const std::span first(runs.front());
    const std::span last(runs.back());
    add({.field = field, .typed = {phrase_of(first.first(std::min(first.size(), kWordsQuoted)))}});
    add({.field = field, .typed = {phrase_of(last.last(std::min(last.size(), kWordsQuoted)))}});
    return true;
  }

  void add_number(FieldKind kind) {
    for (const std::string& value : fields_.of({kind})) {
      for (const Operator op : {Operator::ge, Operator::le})
        add({.field = {kind}, .op = op, .bound = parse_number(value).value_or(0)});
    }
  }

  std::vector<Expression> take() { return std::move(conditions_); }

 private:
  void add(Condition condition) {
    const auto is_unfit = [&](const std::string& text) {
      return !operand_problem(condition, text).empty();
    };
    if (std::ranges::any_of(condition.typed, is_unfit)) return;
    Expression one = expression_of(std::move(condition));
    if (std::ranges::count(conditions_, one) == 0) conditions_.push_back(std::move(one));
  }

  const FieldValues& fields_;
  std::vector<Expression> conditions_;
};

}  // namespace

Rule narrow_rule_for(const Mark& mark, const FieldValues& fields, bool by_id) {
  using enum FieldKind;
  NarrowConditions conditions(fields);
  const std::vector<std::string>& domains = fields.of({from_domain});
  // In a rule these would be wildcards.
  if (!domains.empty() && domains.front().find_first_of("*?") == std::string::npos)
    conditions.add_value({from_domain});
  conditions.add_words({subject_shown});
  const bool has_text = conditions.add_words({body_shown});
  conditions.add_number(body_shown_size);
  conditions.add_number(attachment_count);
  if (by_id || !has_text) {
    conditions.add_value({header, "message-id"});
    conditions.add_value({header, "date"});
  }
  return {
      .id = fmt::format("{}{}-{}", kNarrowIdPrefix, mark.label, id_text(mark.id)),
      .description = fmt::format(
          "For one marked message; `riddle mark undo --id {}` takes that back", id_text(mark.id)),
      .when = {.children = conditions.take()},
      .label = mark.label};
}

bool is_narrow_rule(const Rule& rule) {
  return rule.id.starts_with(fmt::format("{}{}-", kNarrowIdPrefix, rule.label)) &&
         parse_id(std::string_view(rule.id).substr(rule.id.rfind('-') + 1));
}

}  // namespace riddle
