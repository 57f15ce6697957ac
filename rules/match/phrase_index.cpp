#include "rules/match/phrase_index.h"

#include <algorithm>
#include <array>

namespace riddle {
namespace {

// A word's hash is well mixed already.
std::uint64_t edge_of(std::uint32_t from, std::uint64_t word) {
  return word + from * 0x9e3779b97f4a7c15U;
}

}  // namespace

void PhraseIndex::add(const std::vector<std::string>& words, ConditionId condition) {
  std::uint32_t node = 0;
  for (const std::string& word : words) {
    nodes_[node].goes_on = 1;
    const auto fresh = static_cast<std::uint32_t>(nodes_.size());
    const std::uint64_t edge = edge_of(node, word_hash(word));
    node = edges_.find_or_add(edge, fresh);
    if (node != fresh) continue;
    nodes_.emplace_back();
    filter_.add(edge);
  }
  if (nodes_[node].conditions++ == 0) {
    nodes_[node].condition = condition;
  } else {
    further_conditions_[node].push_back(condition);
  }
}

void PhraseIndex::match(Words words, Progress& progress, Hits& hits) const {
  std::array<Step, kWordBatch> steps;  // NOLINT(*-member-init): only what is filled is read.
  const std::size_t begun = progress.size();
  for (std::size_t i = 0; i < begun; ++i) {
    steps[0] = {progress[i], 0};
    walk(std::span(steps).first(1), words, progress, hits);
  }
  progress.erase(progress.begin(), progress.begin() + begun);
  for (std::uint32_t at = 0; at < words.size(); ++at) steps[at] = {0, at};
  walk(std::span(steps).first(words.size()), words, progress, hits);
}

// Takes all the steps, then all that follow from them, and so on. Whether a word is in a rule
// cannot be foreseen, so each loop writes every result, and only counts those that it keeps.
void PhraseIndex::walk(std::span<Step> steps, Words words, Progress& progress, Hits& hits) const {
  std::array<ConditionId, kWordBatch> found;  // NOLINT(*-member-init): as above.
  while (!steps.empty()) {
    std::size_t likely = 0;
    for (const Step step : steps) {
      steps[likely] = step;
      likely += filter_.may_have(edge_of(step.from, words[step.at].hash)) ? 1 : 0;
    }
    for (const Step step : steps.first(likely))
      edges_.prefetch(edge_of(step.from, words[step.at].hash));
    std::size_t ended = 0;
    std::size_t going_on = 0;
    for (const Step step : steps.first(likely)) {
      const std::uint32_t to = edges_.find(edge_of(step.from, words[step.at].hash));
      if (to == HashIndex::kAbsent) continue;
      const Node node = nodes_[to];
      found[ended] = node.condition;
      ended += node.conditions > 0 ? 1 : 0;
      if (node.conditions > 1)
        std::ranges::copy(further_conditions_.at(to), std::back_inserter(hits));
      if (step.at + 1 < words.size()) {
        steps[going_on] = {to, step.at + 1};
        going_on += node.goes_on;
      } else if (node.goes_on != 0) {
        progress.push_back(to);
      }
    }
    hits.insert(hits.end(), found.begin(), found.begin() + ended);
    steps = steps.first(going_on);
  }
}

}  // namespace riddle
