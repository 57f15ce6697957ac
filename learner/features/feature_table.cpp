#include "learner/features/feature_table.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/hash.h"
#include "learner/core/statistics.h"
#include "learner/features/bare_note.h"
#include "learner/features/rule_id.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxCategories = 12;
constexpr AttributeId kNotOffered = UINT32_MAX;

std::vector<LabelId> labels_of(const Corpus& corpus) {
  std::vector<LabelId> labels;
  for (const Sample& sample : corpus.samples) labels.push_back(sample.label);
  return labels;
}

struct Ranked {
  TermId term;
  double impurity;
  double messages;
  /// Equal for terms that are in the same training rows.
  std::uint64_t rows;
  TermKind kind;
  std::uint64_t hash;
};

// The terms that enough training rows have, the greatest information gain first.
std::vector<Ranked> rank_terms(const Corpus& corpus, std::span<const Row> training) {
  const std::size_t labels = corpus.labels.size();
  std::vector<double> with(corpus.terms.size() * labels);
  std::vector<std::uint64_t> rows(corpus.terms.size());
  Counts total(labels);
  for (const Row row : training) {
    const Sample& sample = corpus.samples[row];
    ++total[sample.label];
    for (const TermId term : sample.terms) {
      ++with[term * labels + sample.label];
      rows[term] += hash_of(row, 0);
    }
  }
  std::vector<Ranked> ranked;
  Counts without(labels);
  for (TermId term = 0; term < corpus.terms.size(); ++term) {
    const CountsView counts(&with[term * labels], labels);
    if (sum(counts) < static_cast<double>(corpus.min_messages)) continue;
    std::ranges::transform(total, counts, without.begin(), std::minus());
    const double impurity = weighted_impurity(Impurity::entropy, counts) +
                            weighted_impurity(Impurity::entropy, without);
    ranked.push_back({term, impurity, sum(counts), rows[term], corpus.terms[term].kind,
                      corpus.terms[term].hash});
  }
  std::ranges::sort(
      ranked, {}, [&](const Ranked& one) { return std::tuple(one.impurity, one.kind, one.hash); });
  return ranked;
}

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

// Whether the rule of this term alone is vetoed. Its weight can then go to other clues.
bool has_vetoed_rule(const Corpus& corpus, const Term& term) {
  return !corpus.exclusions.vetoed_rules.empty() &&
         std::ranges::any_of(corpus.labels, [&](const std::string& label) {
           return is_vetoed_id(corpus, learned_rule({presence_of(corpus, term)}, label));
         });
}

}  // namespace

FeatureTable::FeatureTable(const Corpus& corpus, std::span<const Row> training,
                           std::size_t features)
    : corpus_(corpus), data_(labels_of(corpus), corpus.labels.size()) {
  std::vector<Ranked> categories;
  HashIndex columns_seen;
  for (const Ranked& one : rank_terms(corpus, training)) {
    if (one.kind == TermKind::category) {
      categories.push_back(one);
    } else if (flags_.size() < features && one.kind != TermKind::bare_note &&
               !has_vetoed_rule(corpus, corpus.terms[one.term]) &&
               columns_seen.find_or_add(one.rows, one.term) == one.term) {
      flags_.push_back(one.term);
    }
  }
  data_.set_flags(flags_.size(), flags_by_row());
  for (AttributeId flag = 0; flag < flags_.size(); ++flag)
    data_.attribute(flag).is_weak_reason = corpus.terms[flags_[flag]].kind == TermKind::sign;

  std::ranges::stable_sort(categories, std::greater(), &Ranked::messages);
  std::map<FieldKind, std::vector<TermId>> by_field;
  for (const Ranked& one : categories) {
    std::vector<TermId>& commonest = by_field[corpus.fields[corpus.terms[one.term].field].kind];
    if (commonest.size() < kMaxCategories) commonest.push_back(one.term);
  }
  for (auto& [field, terms] : by_field) columns_.push_back({field, std::move(terms)});
  add_categories();

  for (std::size_t i = 0; i < learned_numbers().size(); ++i) {
    const FieldKind field = learned_numbers()[i];
    if (corpus.exclusions.ignores(info(field).name)) continue;
    std::vector<double> values;
    for (const Sample& sample : corpus.samples) values.push_back(sample.numbers[i]);
    data_.add_numbers(values);
    columns_.push_back({field});
  }
}

FeatureTable::FeatureTable(const Corpus& corpus, std::span<const Row> training,
                           std::size_t features, Random& random)
    : corpus_(corpus), data_({}, 0) {
  HashIndex columns_seen;
  for (const Ranked& one : rank_terms(corpus, training)) {
    // Of a campaign's many words, one will do. Its sender and its links can outlast them.
    const std::uint64_t column = hash_of(one.rows, corpus.terms[one.term].field);
    if (flags_.size() < features && may_vote(one.term) &&
        columns_seen.find_or_add(column, one.term) == one.term) {
      flags_.push_back(one.term);
    }
  }
  const std::optional<LabelId> ham = corpus.id_of(kHam);
  const std::optional<LabelId> spam = corpus.id_of(kSpam);
  for (const Row row : training) {
    if (corpus.samples[row].label == ham) mail_.ham.push_back(row);
    if (corpus.samples[row].label == spam) mail_.spam.push_back(row);
  }
  const bool has_both = !mail_.ham.empty() && !mail_.spam.empty();
  bare_note_ = flag_for(has_both ? corpus.bare_note : std::nullopt);
  const auto mixed_scripts =
      flag_for(has_both && corpus.labels.size() == 2 ? corpus.mixed_scripts : std::nullopt);
  for (const TermId id : flags_)
    mail_.aspects.push_back(aspect_of(corpus.fields[corpus.terms[id].field]));

  std::vector<LabelId> labels = labels_of(corpus);
  std::vector<Flags> by_row = flags_by_row();
  if (has_both) {
    for (DisguisedCopy& copy : disguised_copies(mail_, by_row, mixed_scripts, random)) {
      labels.push_back(labels[copy.original]);
      by_row.push_back(std::move(copy.flags));
      copies_.push_back({copy.original, copy.weight});
    }
  }
  data_ = Dataset(std::move(labels), corpus.labels.size());
  data_.set_flags(flags_.size(), std::move(by_row));
  set_priors(has_both ? ham : std::nullopt);
}

void FeatureTable::set_priors(std::optional<LabelId> ham) {
  for (AttributeId flag = 0; flag < flags_.size(); ++flag) {
    const Term& term = corpus_.terms[flags_[flag]];
    const Field& field = corpus_.fields[term.field];
    // A list's tag in the subject would explain all its mail, and leave nothing to learn.
    const bool may_be_tag = corpus_.has_narrow_ham && mail_.aspects[flag] == Aspect::subject;
    data_.attribute(flag).weight = flag == bare_note_ ? 0 : prior_weight_of(field, term.kind);
    if (may_be_tag || !may_speak_for_ham(field, term.kind)) data_.attribute(flag).never_for = ham;
  }
}

bool FeatureTable::may_vote(TermId id) const {
  const Term& term = corpus_.terms[id];
  const Aspect aspect = aspect_of(corpus_.fields[term.field]);
  // Beside narrow ham, all mail of another kind has the spam's headers and markup.
  return (is_text(aspect) || !corpus_.has_narrow_ham) && term.kind != TermKind::bare_note &&
         !has_vetoed_rule(corpus_, term);
}

std::optional<AttributeId> FeatureTable::flag_for(std::optional<TermId> term) {
  if (!term) return std::nullopt;
  const auto flag = static_cast<AttributeId>(std::ranges::find(flags_, *term) - flags_.begin());
  if (flag == flags_.size()) flags_.push_back(*term);
  return flag;
}

void FeatureTable::add_copies(Examples& examples) const {
  std::vector<double> weights(corpus_.samples.size());
  for (const auto [row, weight] : examples) weights[row] = weight;
  auto row = static_cast<Row>(corpus_.samples.size());
  for (const auto [original, share] : copies_)
    examples.push_back({row++, share * weights[original]});
}

std::optional<LearnedRule> FeatureTable::bare_note_rule(const Model& vote) const {
  if (!bare_note_) return std::nullopt;
  const LearnedRule rule{{{*bare_note_}},
                         data_.label_of(mail_.ham.front()),
                         bare_note_weight(vote, data_.label_of(mail_.spam.front()), data_, mail_)};
  return rule.weight > 0 && !is_vetoed(rule) ? std::optional(rule) : std::nullopt;
}

std::vector<Flags> FeatureTable::flags_by_row() const {
  std::vector<AttributeId> flag_of(corpus_.terms.size(), kNotOffered);
  for (AttributeId flag = 0; flag < flags_.size(); ++flag) flag_of[flags_[flag]] = flag;
  std::vector<std::vector<AttributeId>> by_row;
  std::vector<AttributeId> flags;
  for (const Sample& sample : corpus_.samples) {
    flags.resize(std::max(flags.size(), sample.terms.size()));
    // With no branch, as nothing can predict which terms are offered.
    auto end = flags.begin();
    for (const TermId term : sample.terms) {
      *end = flag_of[term];
      end += *end != kNotOffered ? 1 : 0;
    }
    by_row.emplace_back(flags.begin(), end);
  }
  return by_row;
}

void FeatureTable::add_categories() {
  std::vector<std::vector<Code>> codes;
  std::vector<std::uint8_t> column_of(corpus_.terms.size(), UINT8_MAX);
  for (const Column& column : columns_) {
    for (const TermId term : column.categories) {
      column_of[term] = static_cast<std::uint8_t>(codes.size());
    }
    codes.emplace_back(corpus_.samples.size(), static_cast<Code>(column.categories.size()));
  }
  for (Row row = 0; row < corpus_.samples.size(); ++row) {
    for (const TermId term : corpus_.samples[row].terms) {
      if (column_of[term] == UINT8_MAX) continue;
      const std::vector<TermId>& categories = columns_[column_of[term]].categories;
      const auto own = static_cast<Code>(std::ranges::find(categories, term) - categories.begin());
      Code& code = codes[column_of[term]][row];
      code = std::min(code, own);
    }
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    data_.add_categories(Scale::nominal, columns_[i].categories.size() + 1, std::move(codes[i]));
  }
}

Expression FeatureTable::to_expression(const Test& test) const {
  const bool above = test.relation == Test::Relation::above;
  if (test.attribute < flags_.size()) {
    Expression present = presence_of(corpus_, corpus_.terms[flags_[test.attribute]]);
    return above ? present : negation_of(std::move(present));
  }
  const Column& column = columns_[test.attribute - flags_.size()];
  if (test.relation != Test::Relation::one_of) return bound_on(column.field, above, test.threshold);

  // "All else" can only be said as not being one of the remaining categories.
  const bool has_other = std::ranges::count(test.categories, column.categories.size()) != 0;
  Condition condition{.field = {column.field}};
  for (Code code = 0; code < column.categories.size(); ++code) {
    if (std::ranges::binary_search(test.categories, code) == has_other) continue;
    condition.typed.push_back(corpus_.terms[column.categories[code]].text);
  }
  std::ranges::sort(condition.typed);
  condition.op = condition.typed.size() == 1 ? Operator::is : Operator::in;
  return has_other ? negation_of(expression_of(std::move(condition)))
                   : expression_of(std::move(condition));
}

Rule FeatureTable::to_rule(const LearnedRule& learned) const {
  if (learned.tests.size() == 1 && learned.tests.front().attribute == bare_note_) {
    Rule rule = learned_rule(bare_note_conditions(), corpus_.labels[learned.label]);
    rule.description = "A bare note is not spam for its headers or markup alone";
    return rule;
  }
  std::vector<Expression> conditions;
  for (const Test& test : learned.tests) conditions.push_back(to_expression(test));
  return learned_rule(std::move(conditions), corpus_.labels[learned.label]);
}

bool FeatureTable::is_vetoed(const LearnedRule& rule) const {
  return !corpus_.exclusions.vetoed_rules.empty() && is_vetoed_id(corpus_, to_rule(rule));
}

RuleSet FeatureTable::to_rule_set(const Model& model) const {
  const auto rounded = [](double vote) { return std::round(vote * 1e4) / 1e4; };
  RuleSet set{.mode = model.mode,
              .default_label = corpus_.labels[model.default_label],
              .weighting = model.weighting,
              .normalize_to = model.normalize_to};
  for (LabelId label = 0; label < model.bias.size(); ++label) {
    if (model.bias[label] != 0) set.bias[corpus_.labels[label]] = rounded(model.bias[label]);
  }
  for (const LearnedRule& learned : model.rules) {
    Rule& rule = set.rules.emplace_back(to_rule(learned));
    if (model.mode == Mode::vote && model.weighting == Weighting::weight)
      rule.weight = rounded(learned.weight);
  }
  return set;
}

}  // namespace riddle
