#include "learner/retrain/narrow_rule.h"

#include <algorithm>

#include "base/strings.h"
#include "learner/corpus/word_runs.h"
#include "mail/text/words.h"
#include "rules/operand.h"

namespace riddle {
namespace {

constexpr std::string_view kNarrowIdPrefix = "marked-";
constexpr std::size_t kWordsQuoted = 8;

class NarrowConditions {
 public:
  explicit NarrowConditions(const FieldValues& fields) : fields_(fields) {}

  // Returns whether a rule can name it.
  bool add_value(const Field& field) {
    const std::vector<std::string>& values = fields_.of(field);
    return !values.empty() && add({.field = field, .op = Operator::is, .typed = {values.front()}});
  }

  void add_value_or_absence(const Field& field) {
    if (add_value(field)) return;
    conditions_.push_back(negation_of(expression_of({.field = field, .op = Operator::exists})));
  }

  // Its first words, for whoever reads the rule. Returns whether it has any.
  bool add_words(const Field& field) {
    const auto runs = word_runs(fields_.of(field), [](std::string_view /*word*/) { return true; });
    if (runs.empty()) return false;
    const std::span first(runs.front());
    add({.field = field, .typed = {phrase_of(first.first(std::min(first.size(), kWordsQuoted)))}});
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
  bool add(Condition condition) {
    const auto is_unfit = [&](const std::string& text) {
      return !operand_problem(condition, text).empty();
    };
    if (std::ranges::any_of(condition.typed, is_unfit)) return false;
    conditions_.push_back(expression_of(std::move(condition)));
    return true;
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
  conditions.add_value({digest});
  conditions.add_number(attachment_count);
  if (by_id || !has_text) {
    conditions.add_value_or_absence({header, "message-id"});
    conditions.add_value_or_absence({header, "date"});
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

std::set<std::string> too_wide_rules(const RuleSet& measured, const Corpus& corpus) {
  constexpr std::size_t kTooMuchIsOneIn = 200;
  // A mailbox may have the marked message itself under another label.
  constexpr std::size_t kItself = 1;
  std::set<std::string> ids;
  for (const Rule& rule : measured.rules) {
    const std::size_t wrong = rule.covered.value_or(0) - rule.correct.value_or(0);
    if (wrong <= kItself || !is_narrow_rule(rule)) continue;
    const std::size_t others = std::ranges::count_if(corpus.samples, [&](const Sample& sample) {
      return corpus.labels[sample.label] != rule.label;
    });
    if (wrong > kItself + others / kTooMuchIsOneIn) ids.insert(rule.id);
  }
  return ids;
}

}  // namespace riddle
