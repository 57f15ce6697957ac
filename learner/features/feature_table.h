// The bridge between mail and the algorithms: terms become attributes, and tests become conditions.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "learner/core/model.h"
#include "learner/features/corpus.h"
#include "learner/features/disguised_copies.h"

namespace riddle {

class FeatureTable {
 public:
  /// Offers the `features` terms that tell most about the labels of the `training` rows. The table
  /// has a row for every sample. For a list or a tree it also has the nominal and numeric fields.
  /// `corpus` must outlive it.
  FeatureTable(const Corpus& corpus, std::span<const Row> training, std::size_t features);
  /// For a weighted vote it has only flags, each with its prior, and further rows for disguised
  /// copies of the training mail.
  FeatureTable(const Corpus& corpus, std::span<const Row> training, std::size_t features,
               Random& random);

  Dataset& data() { return data_; }
  /// Adds the copies, to examples that have all their originals.
  void add_copies(Examples& examples) const;
  /// The rule for a bare note, if this vote needs one.
  std::optional<LearnedRule> bare_note_rule(const Model& vote) const;
  RuleSet to_rule_set(const Model& model) const;
  bool is_vetoed(const LearnedRule& rule) const;

 private:
  /// An attribute that is not a flag. A nominal one has one more category than terms: all else.
  struct Column {
    FieldKind field;
    std::vector<TermId> categories;
  };

  void set_priors(std::optional<LabelId> ham);
  bool may_vote(TermId id) const;
  std::optional<AttributeId> flag_for(std::optional<TermId> term);
  std::vector<Flags> flags_by_row() const;
  void add_categories();
  Rule to_rule(const LearnedRule& learned) const;
  Expression to_expression(const Test& test) const;

  const Corpus& corpus_;
  Dataset data_;
  std::vector<TermId> flags_;
  std::vector<Column> columns_;
  TrainingMail mail_;
  /// The original of each copy, with the copy's share of its weight.
  Examples copies_;
  std::optional<AttributeId> bare_note_;
};

}  // namespace riddle
