// Sequential covering: learn a rule, set aside what it covers, and go on.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "learner/core/coverage.h"
#include "learner/core/parameters.h"

namespace riddle {

/// Learns rules that tell `label` from the other labels among the rows.
using CoverLabel = std::function<std::vector<LearnedRule>(const Bits& rows, LabelId label)>;

/// For a list: label after label, rarest first, each on the rows that are left, and the last one
/// as the default. For a vote: each label against all others.
Model cover_labels(Coverage& coverage, const Parameters& parameters, const CoverLabel& cover_label);

/// Plain sequential covering, with the search that `parameters` name. A list from general to
/// specific with no target is CN2's, whose rules may be for any label in any order.
Model learn_by_covering(const Dataset& data, const Examples& examples,
                        const Parameters& parameters);

struct RatedRule {
  LearnedRule rule;
  double quality;
};

/// Adds conditions to the empty rule, keeping a beam of the best rules at each step. `m` is that of
/// the m-estimate.
std::optional<RatedRule> search_general_to_specific(Coverage& coverage, const Bits& rows,
                                                    LabelId label, const Parameters& parameters,
                                                    double m);

/// Starts from all that is true of a random record, and drops conditions.
std::optional<LearnedRule> search_specific_to_general(Coverage& coverage, const Bits& rows,
                                                      LabelId label, const Parameters& parameters,
                                                      Random& random);

/// Whether a rule covers enough, and is right more often than not.
inline bool is_acceptable(Covered covered, const Parameters& parameters) {
  return covered.positive >= parameters.min_coverage && covered.positive > covered.negative;
}

}  // namespace riddle
