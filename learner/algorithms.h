// The algorithms by name.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "learner/trees/tree.h"

namespace riddle {

struct Algorithm {
  std::string_view name;
  std::string_view summary;
  Parameters defaults;
  /// Null for an algorithm that is no more than its tree.
  Model (*learn_rules)(const Dataset&, const Examples&, const Parameters&) = nullptr;
  Induction induction{};
  /// Whether it can only learn a vote, whose scores are sums of many weights.
  bool has_smooth_scores = false;

  Model learn(const Dataset& data, const Examples& examples, const Parameters& parameters) const;
  bool takes(const ParameterInfo& parameter) const;
};

/// The first is the default.
std::span<const Algorithm> algorithms();

/// Throws Error.
const Algorithm& find_algorithm(std::string_view name);

/// The defaults with the user's choices laid over them, which are keyed by ParameterInfo::name.
/// Throws Error for a bad value, or for a choice that the algorithm would ignore.
Parameters configure(const Algorithm& algorithm, const std::map<std::string, std::string>& chosen,
                     std::span<const std::string> labels);

}  // namespace riddle
