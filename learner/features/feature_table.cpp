#include "learner/features/feature_table.h"

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "learner/core/statistics.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxCategories = 12;
constexpr AttributeId kNotOffered = UINT32_MAX;

// A column for each field, with its commonest categories.
std::vector<Schema::Column> nominal_columns(const Corpus& corpus,
                                            std::vector<RankedTerm> categories) {
  std::ranges::stable_sort(categories, std::greater(), &RankedTerm::messages);
  std::map<FieldKind, std::vector<TermId>> by_field;
  for (const RankedTerm& one : categories) {
    std::vector<TermId>& commonest = by_field[corpus.fields[one.field].kind];
    if (commonest.size() < kMaxCategories) commonest.push_back(one.term);
  }
  std::vector<Schema::Column> columns;
  for (auto& [field, terms] : by_field) columns.push_back({field, std::move(terms)});
  return columns;
}

void add_categories(const Schema& schema, Dataset& data) {
  const auto& [corpus, flags, columns] = schema;
  std::vector<std::vector<Code>> codes;
  std::vector<std::uint8_t> column_of(corpus.terms.size(), UINT8_MAX);
  for (const Schema::Column& column : columns) {
    for (const TermId term : column.categories) {
      column_of[term] = static_cast<std::uint8_t>(codes.size());
    }
    codes.emplace_back(corpus.samples.size(), static_cast<Code>(column.categories.size()));
  }
  for (Row row = 0; row < corpus.samples.size(); ++row) {
    for (const TermId term : corpus.samples[row].terms) {
      if (column_of[term] == UINT8_MAX) continue;
      const std::vector<TermId>& categories = columns[column_of[term]].categories;
      const auto own = static_cast<Code>(std::ranges::find(categories, term) - categories.begin());
      Code& code = codes[column_of[term]][row];
      code = std::min(code, own);
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    data.add_categories(Scale::nominal, columns[i].categories.size() + 1, std::move(codes[i]));
  }
}

void add_numbers(Schema& schema, Dataset& data) {
  for (std::size_t i = 0; i < learned_numbers().size(); ++i) {
    const FieldKind field = learned_numbers()[i];
    if (schema.corpus.exclusions.ignores(info(field).name)) continue;
    std::vector<double> values;
    for (const Sample& sample : schema.corpus.samples) values.push_back(sample.numbers[i]);
    data.add_numbers(values);
    schema.columns.push_back({field});
  }
}

}  // namespace

FeatureTable make_feature_table(const Corpus& corpus, std::span<const Row> training,
                                std::size_t features) {
  Schema schema{corpus};
  std::vector<RankedTerm> categories;
  HashIndex columns_seen;
  for (const RankedTerm& one : rank_terms(corpus, training)) {
    if (one.kind == TermKind::category) {
      categories.push_back(one);
    } else if (schema.flags.size() < features && one.kind != TermKind::bare_note &&
               !schema.has_vetoed_rule(one.term) &&
               columns_seen.find_or_add(one.rows, one.term) == one.term) {
      schema.flags.push_back(one.term);
    }
  }
  Dataset data(labels_by_row(corpus), corpus.labels.size());
  data.set_flags(schema.flags.size(), flags_by_row(schema));
  for (AttributeId flag = 0; flag < schema.flags.size(); ++flag)
    data.attribute(flag).is_weak_reason = corpus.terms[schema.flags[flag]].kind == TermKind::sign;
  schema.columns = nominal_columns(corpus, std::move(categories));
  add_categories(schema, data);
  add_numbers(schema, data);
  return {std::move(schema), std::move(data)};
}

std::vector<RankedTerm> rank_terms(const Corpus& corpus, std::span<const Row> training) {
  const std::size_t labels = corpus.labels.size();
  std::vector<double> with(corpus.terms.size() * labels);
  std::vector<std::uint64_t> rows(corpus.terms.size());
  Counts total(labels);
  for (const Row row : training) {
    const Sample& sample = corpus.samples[row];
    ++total[sample.label];
    const std::uint64_t of_row = hash_of(row, 0);
    for (const TermId term : sample.terms) {
      ++with[term * labels + sample.label];
      rows[term] += of_row;
    }
  }
  std::vector<RankedTerm> ranked;
  ranked.reserve(corpus.terms.size());
  Counts without(labels);
  for (TermId term = 0; term < corpus.terms.size(); ++term) {
    const CountsView counts(&with[term * labels], labels);
    if (sum(counts) < static_cast<double>(corpus.min_messages)) continue;
    std::ranges::transform(total, counts, without.begin(), std::minus());
    const double impurity = weighted_impurity(Impurity::entropy, counts) +
                            weighted_impurity(Impurity::entropy, without);
    const Term& about = corpus.terms[term];
    ranked.push_back(
        {term, about.field, impurity, sum(counts), rows[term], about.kind, about.hash});
  }
  std::ranges::sort(ranked, {}, [&](const RankedTerm& one) {
    return std::tuple(one.impurity, one.kind, one.hash);
  });
  return ranked;
}

std::vector<Flags> flags_by_row(const Schema& schema) {
  std::vector<AttributeId> flag_of(schema.corpus.terms.size(), kNotOffered);
  for (AttributeId flag = 0; flag < schema.flags.size(); ++flag) flag_of[schema.flags[flag]] = flag;
  std::vector<Flags> by_row;
  Flags flags;
  for (const Sample& sample : schema.corpus.samples) {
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

std::vector<LabelId> labels_by_row(const Corpus& corpus) {
  std::vector<LabelId> labels;
  for (const Sample& sample : corpus.samples) labels.push_back(sample.label);
  return labels;
}

}  // namespace riddle
