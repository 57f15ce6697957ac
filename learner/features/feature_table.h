// The bridge between mail and the algorithms: terms become attributes, and tests become conditions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learner/core/model.h"
#include "learner/features/corpus.h"

namespace riddle {

class FeatureTable {
 public:
  /// Offers the `features` terms that tell most about the labels of the `training` rows, and the
  /// nominal and numeric fields. The table has a row for every sample. `corpus` must outlive it.
  FeatureTable(const Corpus& corpus, std::span<const Row> training, std::size_t features);

  Dataset& data() { return data_; }
  RuleSet to_rule_set(const Model& model) const;
  bool is_vetoed(const LearnedRule& rule) const;

 private:
  /// An attribute that is not a flag. A nominal one has one more category than terms: all else.
  struct Column {
    FieldKind field;
    std::vector<TermId> categories;
  };

  void add_flags();
  void add_categories();
  Rule to_rule(const LearnedRule& learned) const;
  Expression to_expression(const Test& test) const;

  const Corpus& corpus_;
  Dataset data_;
  std::vector<TermId> flags_;
  std::vector<Column> columns_;
};

}  // namespace riddle
