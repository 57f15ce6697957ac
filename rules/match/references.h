// Finds the rule that each `rule: ID` names, and refuses cycles.
#pragma once

#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "rules/rule.h"

namespace riddle {

constexpr std::size_t kMaxChainOfRules = 100;
/// With the references written out: for one rule, and what they add to all rules together.
constexpr std::size_t kMaxPartsOfRule = 10'000;
constexpr std::size_t kMaxPartsAdded = 1'000'000;

/// The files that judge some mail together, by their places among the sets, in the order of use.
using FileOrder = std::vector<std::size_t>;

using References = std::unordered_map<const Expression*, const Rule*>;

/// An id is looked for in its own file, and then in those that are always used with it. A reference
/// is evaluated as if the rule stood in its place, so how far that may grow is limited. Throws an
/// Error that lists every fault.
References resolve_references(std::span<const RuleSet> sets, std::span<const FileOrder> orders);

}  // namespace riddle
