// The bridge from mail to the algorithms: the most telling terms become a table's attributes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "learner/features/schema.h"

namespace riddle {

/// Its first rows are the samples of the corpus, which must outlive it.
struct FeatureTable {
  Schema schema;
  Dataset data;
};

/// For a list or a tree: the `features` terms that tell most about the labels of the `training`
/// rows, and the nominal and numeric fields.
FeatureTable make_feature_table(const Corpus& corpus, std::span<const Row> training,
                                std::size_t features);

struct RankedTerm {
  TermId term;
  std::uint32_t field;
  double impurity;
  double messages;
  /// Equal for terms that are in the same training rows.
  std::uint64_t rows;
  TermKind kind;
  std::uint64_t hash;
};

/// The terms that enough training rows have, the greatest information gain first.
std::vector<RankedTerm> rank_terms(const Corpus& corpus, std::span<const Row> training);

using Flags = std::vector<AttributeId>;

/// For each sample of the corpus.
std::vector<Flags> flags_by_row(const Schema& schema);
std::vector<LabelId> labels_by_row(const Corpus& corpus);

}  // namespace riddle
