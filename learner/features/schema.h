// What the attributes of a table stand for in mail, so that tests become conditions again.
#pragma once

#include <vector>

#include "learner/core/model.h"
#include "learner/corpus/corpus.h"

namespace riddle {

struct Schema {
  /// An attribute that is not a flag. A nominal one has one more category than terms: all else.
  struct Column {
    FieldKind field;
    std::vector<TermId> categories;
  };

  RuleSet to_rule_set(const Model& model) const;
  bool is_vetoed(const LearnedRule& rule) const;
  /// Whether the rule of this term alone is vetoed. Its weight can then go to other clues.
  bool has_vetoed_rule(TermId term) const;

  const Corpus& corpus;
  /// The attributes are these, and then the columns.
  std::vector<TermId> flags;
  std::vector<Column> columns;
};

}  // namespace riddle
