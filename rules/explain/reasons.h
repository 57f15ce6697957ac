// The reasons for a verdict, cut down to what a person will read, so that they still add up.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/verdict.h"

namespace riddle {

/// What speaks for one label. In a vote, `total` is the sum of all the rest.
struct Side {
  std::string_view label;
  std::vector<const Rule*> strongest;
  std::size_t weaker_rules = 0;
  double weaker_votes = 0;
  std::optional<double> bias;
  /// Unset in a list, whose one side has the rule that decided.
  std::optional<double> total;
};

/// The largest total first, each with at most `shown` rules. Points into the rules.
std::vector<Side> sides_of(const Verdict& verdict, std::size_t shown);

struct PointSource {
  std::string what;
  double points;
};

/// They add up to the verdict's points. Empty if no vote or point rule counts.
std::vector<PointSource> sources_of_points(const Verdict& verdict);

/// Why a sender list, the points, the default or the bias decided; empty if rules did.
std::string why_no_rule_decides(const Verdict& verdict);

/// Empty unless the file has `normalize_to`.
std::string how_votes_are_scaled(const Verdict& verdict);
std::string how_votes_are_scaled(const RuleSet& set);

/// To the millionth, as votes are counted.
std::string votes_text(double votes);

}  // namespace riddle
