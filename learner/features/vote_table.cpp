#include "learner/features/vote_table.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"
#include "learner/features/bare_note_weights.h"

namespace riddle {
namespace {

std::vector<Aspect> aspects_of_fields(const Corpus& corpus) {
  std::vector<Aspect> aspects;
  for (const Field& field : corpus.fields) aspects.push_back(aspect_of(field));
  return aspects;
}

Schema voting_terms(const Corpus& corpus, std::span<const Row> training, std::size_t features) {
  Schema schema{corpus};
  const std::vector<Aspect> aspects = aspects_of_fields(corpus);
  HashIndex columns_seen(std::bit_ceil(2 * std::min(features, corpus.terms.size()) + 1));
  for (const RankedTerm& one : rank_terms(corpus, training)) {
    if (schema.flags.size() == features) break;
    if (one.kind == TermKind::bare_note || schema.has_vetoed_rule(one.term)) continue;
    // Beside narrow ham, all mail of another kind has the spam's headers and markup.
    if (corpus.has_narrow_ham && !is_text(aspects[one.field])) continue;
    // Of a campaign's many words, one will do. Its sender and its links can outlast them.
    const std::uint64_t column = hash_of(one.rows, one.field);
    if (columns_seen.find_or_add(column, one.term) == one.term) schema.flags.push_back(one.term);
  }
  return schema;
}

std::optional<AttributeId> find_or_add(std::vector<TermId>& flags, std::optional<TermId> term) {
  if (!term) return std::nullopt;
  const auto flag = static_cast<AttributeId>(std::ranges::find(flags, *term) - flags.begin());
  if (flag == flags.size()) flags.push_back(*term);
  return flag;
}

void set_priors(const Schema& schema, std::span<const Aspect> aspects, std::optional<LabelId> ham,
                Dataset& data) {
  for (AttributeId flag = 0; flag < schema.flags.size(); ++flag) {
    const Term& term = schema.corpus.terms[schema.flags[flag]];
    const Aspect aspect = aspects[flag];
    // A list's tag in the subject would explain all its mail, and leave nothing to learn.
    const bool may_be_tag = schema.corpus.has_narrow_ham && aspect == Aspect::subject;
    Attribute& attribute = data.attribute(flag);
    attribute.weight = term.kind == TermKind::bare_note ? 0 : prior_weight_of(aspect, term.kind);
    const FieldKind field = schema.corpus.fields[term.field].kind;
    if (may_be_tag || !may_speak_for_ham(field, aspect, term.kind)) attribute.never_for = ham;
  }
}

}  // namespace

VoteTable make_vote_table(const Corpus& corpus, std::span<const Row> training, std::size_t features,
                          std::uint64_t seed) {
  const std::optional<LabelId> ham = corpus.id_of(kHam);
  const std::optional<LabelId> spam = corpus.id_of(kSpam);
  TrainingMail mail;
  for (const Row row : training) {
    if (corpus.samples[row].label == ham) mail.ham.push_back(row);
    if (corpus.samples[row].label == spam) mail.spam.push_back(row);
  }
  for (std::vector<Row>* rows : {&mail.ham, &mail.spam})
    std::ranges::sort(*rows, {}, [&](Row row) { return corpus.samples[row].identity; });
  const bool has_both = !mail.ham.empty() && !mail.spam.empty();
  Schema schema = voting_terms(corpus, training, features);
  const auto bare_note = find_or_add(schema.flags, has_both ? corpus.bare_note : std::nullopt);
  const auto mixed_scripts = find_or_add(
      schema.flags, has_both && corpus.labels.size() == 2 ? corpus.mixed_scripts : std::nullopt);
  const std::vector<Aspect> aspects = aspects_of_fields(corpus);
  for (const TermId term : schema.flags) mail.aspects.push_back(aspects[corpus.terms[term].field]);

  std::vector<LabelId> labels = labels_by_row(corpus);
  std::vector<Flags> by_row = flags_by_row(schema);
  Examples copies;
  if (has_both) {
    for (DisguisedCopy& copy : disguised_copies(corpus, mail, by_row, mixed_scripts, seed)) {
      labels.push_back(labels[copy.original]);
      by_row.push_back(std::move(copy.flags));
      copies.push_back({copy.original, copy.weight});
    }
  }
  Dataset data(std::move(labels), corpus.labels.size());
  data.set_flags(schema.flags.size(), std::move(by_row));
  set_priors(schema, mail.aspects, has_both ? ham : std::nullopt, data);
  return {{std::move(schema), std::move(data)}, std::move(mail), std::move(copies), bare_note};
}

void VoteTable::add_copies(Examples& examples) const {
  std::vector<double> weights(table.schema.corpus.samples.size());
  for (const auto [row, weight] : examples) weights[row] = weight;
  auto row = static_cast<Row>(weights.size());
  for (const auto [original, share] : copies)
    examples.push_back({row++, share * weights[original]});
}

std::vector<LearnedRule> VoteTable::bare_note_rules(const Model& vote) const {
  if (!bare_note) return {};
  const auto& [schema, data] = table;
  const auto html = static_cast<AttributeId>(
      std::ranges::find(schema.flags,
                        schema.corpus.find_term(FieldKind::content_type, "text/html")) -
      schema.flags.begin());
  const BareNoteWeights weights = bare_note_weights(vote, data, mail, html);
  const LabelId ham = data.label_of(mail.ham.front());
  std::vector<LearnedRule> rules{{{{*bare_note}}, ham, weights.of_any},
                                 {{{*bare_note}, {html}}, ham, weights.more_of_html}};
  std::erase_if(rules, [&](const LearnedRule& rule) {
    return rule.weight <= 0 || table.schema.is_vetoed(rule);
  });
  return rules;
}

}  // namespace riddle
