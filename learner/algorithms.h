// The one list of the learning algorithms.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learner/trees/tree.h"

namespace riddle {

struct Algorithm {
  std::string_view name;
  /// A few words for the help, and a paragraph of Markdown for the manual.
  std::string_view summary;
  std::string_view description;
  /// The names of the ParameterInfos that it takes, with spaces between them.
  std::string options;
  Parameters defaults;
  /// Null for an algorithm that is no more than its tree.
  Model (*learn_rules)(const Dataset&, const Examples&, const Parameters&) = nullptr;
  Induction induction{};
  /// Whether it can only learn a vote, whose scores are sums of many weights.
  bool has_smooth_scores = false;
  /// Whether it uses `significance` even if it does not prune by chi-square.
  bool tests_significance = false;

  Model learn(const Dataset& data, const Examples& examples, const Parameters& parameters) const;
  bool takes(const ParameterInfo& parameter) const;
};

/// The first is the default.
std::span<const Algorithm> algorithms();

std::vector<std::string_view> algorithms_taking(const ParameterInfo& parameter);

/// Throws Error.
const Algorithm& find_algorithm(std::string_view name);

/// The defaults with the user's choices laid over them, which are keyed by ParameterInfo::name.
/// Throws Error for a bad value, or for a choice that the algorithm would ignore.
Parameters configure(const Algorithm& algorithm, const std::map<std::string, std::string>& chosen,
                     std::span<const std::string> labels);

}  // namespace riddle
