#include "learner/features/schema.h"

#include <algorithm>
#include <cmath>

#include "learner/corpus/bare_note.h"
#include "learner/features/rule_id.h"

namespace riddle {
namespace {

Expression presence_of(const Corpus& corpus, const Term& term) {
  Condition condition{.field = corpus.fields[term.field], .op = Operator::exists};
  if (term.kind != TermKind::presence) {
    condition.op = term.kind <= TermKind::phrase ? Operator::has : Operator::is;
    if (term.kind == TermKind::sign) condition.op = Operator::contains;
    condition.typed = {term.text};
  }
  return expression_of(std::move(condition));
}

Expression bound_on(FieldKind number, bool above, double threshold) {
  // The fields have three decimals at most, so this only removes the noise of binary fractions.
  return expression_of(Condition{.field = {number},
                                 .op = above ? Operator::gt : Operator::le,
                                 .bound = std::round(threshold * 1e4) / 1e4});
}

Rule learned_rule(std::vector<Expression> conditions, const std::string& label) {
  Rule rule{.when = {.children = std::move(conditions)}, .label = label};
  rule.id = learned_id(rule);
  return rule;
}

bool is_vetoed_id(const Corpus& corpus, const Rule& rule) {
  return std::ranges::count(corpus.exclusions.vetoed_rules, rule.id) != 0;
}

Expression to_expression(const Schema& schema, const Test& test) {
  const auto& [corpus, flags, columns] = schema;
  const bool above = test.relation == Test::Relation::above;
  if (test.attribute < flags.size()) {
    Expression present = presence_of(corpus, corpus.terms[flags[test.attribute]]);
    return above ? present : negation_of(std::move(present));
  }
  const Schema::Column& column = columns[test.attribute - flags.size()];
  if (test.relation != Test::Relation::one_of) return bound_on(column.field, above, test.threshold);

  // "All else" can only be said as not being one of the remaining categories.
  const bool has_other = std::ranges::count(test.categories, column.categories.size()) != 0;
  Condition condition{.field = {column.field}};
  for (Code code = 0; code < column.categories.size(); ++code) {
    if (std::ranges::binary_search(test.categories, code) == has_other) continue;
    condition.typed.push_back(corpus.terms[column.categories[code]].text);
  }
  std::ranges::sort(condition.typed);
  condition.op = condition.typed.size() == 1 ? Operator::is : Operator::in;
  return has_other ? negation_of(expression_of(std::move(condition)))
                   : expression_of(std::move(condition));
}

Rule to_rule(const Schema& schema, const LearnedRule& learned) {
  std::vector<Expression> conditions;
  bool is_for_bare_notes = false;
  for (const Test& test : learned.tests) {
    if (test.attribute < schema.flags.size() &&
        schema.flags[test.attribute] == schema.corpus.bare_note) {
      is_for_bare_notes = true;
      std::ranges::move(bare_note_conditions(), std::back_inserter(conditions));
    } else {
      conditions.push_back(to_expression(schema, test));
    }
  }
  Rule rule = learned_rule(std::move(conditions), schema.corpus.labels[learned.label]);
  if (is_for_bare_notes)
    rule.description = "A bare note is not spam for its headers or markup alone";
  return rule;
}

}  // namespace

bool Schema::has_vetoed_rule(TermId term) const {
  return !corpus.exclusions.vetoed_rules.empty() &&
         std::ranges::any_of(corpus.labels, [&](const std::string& label) {
           return is_vetoed_id(corpus,
                               learned_rule({presence_of(corpus, corpus.terms[term])}, label));
         });
}

bool Schema::is_vetoed(const LearnedRule& rule) const {
  return !corpus.exclusions.vetoed_rules.empty() && is_vetoed_id(corpus, to_rule(*this, rule));
}

RuleSet Schema::to_rule_set(const Model& model) const {
  const auto rounded = [](double vote) { return std::round(vote * 1e4) / 1e4; };
  RuleSet set{.mode = model.mode,
              .default_label = corpus.labels[model.default_label],
              .weighting = model.weighting,
              .normalize_to = model.normalize_to};
  for (LabelId label = 0; label < model.bias.size(); ++label) {
    if (model.bias[label] != 0) set.bias[corpus.labels[label]] = rounded(model.bias[label]);
  }
  for (const LearnedRule& learned : model.rules) {
    Rule& rule = set.rules.emplace_back(to_rule(*this, learned));
    if (model.mode == Mode::vote && model.weighting == Weighting::weight)
      rule.weight = rounded(learned.weight);
  }
  return set;
}

}  // namespace riddle
