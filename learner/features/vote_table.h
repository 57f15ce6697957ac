// The table that a weighted vote is learned from: flags alone, each with its prior, and further
// rows for disguised copies of the training mail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "learner/features/disguised_copies.h"
#include "learner/features/feature_table.h"

namespace riddle {

struct VoteTable {
  /// Adds the copies, to examples that have all their originals.
  void add_copies(Examples& examples) const;
  /// The rules for a bare note that this vote needs: one for any, and one more for HTML.
  std::vector<LearnedRule> bare_note_rules(const Model& vote) const;

  FeatureTable table;
  TrainingMail mail;
  /// The original of each copy, with the copy's share of its weight.
  Examples copies;
  std::optional<AttributeId> bare_note;
};

/// Offers the `features` terms that tell most about the labels of the `training` rows.
VoteTable make_vote_table(const Corpus& corpus, std::span<const Row> training, std::size_t features,
                          std::uint64_t seed);

}  // namespace riddle
