#include "learner/core/parameters.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/strings.h"
#include "base/yaml/yaml_reader.h"

namespace riddle {
namespace {

using Labels = std::span<const std::string>;
using Text = std::string_view;

constexpr auto kSearchNames = std::to_array<Text>({"general-to-specific", "specific-to-general"});
constexpr auto kHeuristicNames =
    std::to_array<Text>({"accuracy", "laplace", "m-estimate", "foil-gain"});
constexpr auto kSplitNames = std::to_array<Text>({"multiway", "subsets"});
constexpr auto kPruningNames =
    std::to_array<Text>({"none", "cost-complexity", "pessimistic", "chi-square"});

template <class Enum>
Enum choose(Text text, Names names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) fail("unknown value {}{}", in_quotes(text), suggest(text, names));
  return static_cast<Enum>(found - names.begin());
}

double number(Text text, double least, double most) {
  const auto value = parse_quantity(text);
  if (!value || *value < least || *value > most) {
    fail("{} is not a number from {} to {}", in_quotes(text), least, most);
  }
  return *value;
}

std::size_t whole(Text text, double least, double most) {
  const double value = number(text, least, most);
  if (value != std::floor(value)) fail("{} is not a whole number", in_quotes(text));
  return static_cast<std::size_t>(value);
}

std::optional<double> budget(Text text, Labels labels) {
  if (text == "none") return std::nullopt;
  if (!has_ham_and_spam(labels)) fail("it needs the labels ham and spam");
  const double share = parse_quantity(text).value_or(-1);
  // 0.1 could be meant as a tenth, or as a tenth of a percent.
  if (share > 0.05 && !text.ends_with('%'))
    fail("{0} is ambiguous; write {0}% or {1:g}%", text, 100 * share);
  if (share < 1e-6 || share > 0.5) fail("{} is not a share from 0.0001% to 50%", in_quotes(text));
  return share;
}

// clang-format off
constexpr auto kTable = std::to_array<ParameterInfo>({
  {"mode", "MODE", "first-match for an ordered list, or vote for unordered rules",
   [](Parameters& p, Text text, Labels) { p.mode = choose<Mode>(text, kModeNames); }},
  {"max-false-positives", "SHARE", "The ham that may be called spam, as in 0.1% (boost's default), or none",
   [](Parameters& p, Text text, Labels labels) {
     p.max_false_positives = budget(text, labels);
     p.budget_is_stated = true;
   }},
  {"max-rules", "N", "Fewer rules are easier to read, and less accurate (3000)",
   [](Parameters& p, Text text, Labels) { p.max_rules = whole(text, 1, 20'000); }},
  {"features", "N", "How many of the most telling words and values to offer (1000; boost 40000)",
   [](Parameters& p, Text text, Labels) { p.features = whole(text, 1, 100'000); }},
  {"search", "HOW", "general-to-specific (the default) or specific-to-general",
   [](Parameters& p, Text text, Labels) { p.search = choose<Search>(text, kSearchNames); }},
  {"heuristic", "NAME", "accuracy, laplace, m-estimate (the default) or foil-gain",
   [](Parameters& p, Text text, Labels) { p.heuristic = choose<Heuristic>(text, kHeuristicNames); }},
  {"beam", "N", "Rules kept at each step, or records to start from (5)",
   [](Parameters& p, Text text, Labels) { p.beam = whole(text, 1, 1000); }},
  {"min-coverage", "N", "Messages of its label that a rule must cover (2)",
   [](Parameters& p, Text text, Labels) { p.min_coverage = number(text, 1, 1e9); }},
  {"target", "LABEL", "The label to learn rules for first (the rarest)",
   [](Parameters& p, Text text, Labels labels) {
     p.target = choose<LabelId>(text, std::vector<Text>(labels.begin(), labels.end()));
   }},
  {"significance", "P", "The p-value that a condition or a split must be under",
   [](Parameters& p, Text text, Labels) { p.significance = number(text, 1e-100, 1); }},
  {"impurity", "NAME", "gini (the default), entropy or error",
   [](Parameters& p, Text text, Labels) { p.impurity = choose<Impurity>(text, kImpurityNames); }},
  {"splits", "HOW", "Split categories multiway (the default) or into two subsets",
   [](Parameters& p, Text text, Labels) { p.splits = choose<NominalSplits>(text, kSplitNames); }},
  {"max-depth", "N", "Stop at this depth (200)",
   [](Parameters& p, Text text, Labels) { p.max_depth = whole(text, 1, 1000); }},
  {"min-leaf", "N", "Messages that two branches of a split must each get",
   [](Parameters& p, Text text, Labels) { p.min_leaf = number(text, 1, 1e9); }},
  {"min-gain", "X", "The least fall in impurity that is worth a split (0)",
   [](Parameters& p, Text text, Labels) { p.min_gain = number(text, 0, 10); }},
  {"prune", "HOW", "none, cost-complexity, pessimistic or chi-square",
   [](Parameters& p, Text text, Labels) { p.pruning = choose<Pruning>(text, kPruningNames); }},
  {"alpha", "X", "For cost-complexity: the errors that a leaf must save (cross-validated)",
   [](Parameters& p, Text text, Labels) { p.alpha = number(text, 0, 1e9); }},
  {"confidence", "P", "For pessimistic estimates; less gives smaller rules (0.25)",
   [](Parameters& p, Text text, Labels) { p.confidence = number(text, 1e-6, 0.5); }},
  {"exact", "", "Write a rule for each leaf, and do not shorten the list",
   [](Parameters& p, Text, Labels) { p.exact = true; }},
  {"trials", "N", "Rounds of boosting (1)",
   [](Parameters& p, Text text, Labels) { p.trials = whole(text, 1, 100); }},
  {"winnow", "", "First drop the attributes that do not help on held-out mail",
   [](Parameters& p, Text, Labels) { p.winnow = true; }},
});
// clang-format on

}  // namespace

bool has_ham_and_spam(Labels labels) {
  return std::ranges::count(labels, kHam) != 0 && std::ranges::count(labels, kSpam) != 0;
}

std::span<const ParameterInfo> parameter_table() { return kTable; }

}  // namespace riddle
