#include "rules/phrase_index.h"

namespace riddle {

void PhraseIndex::add(const std::vector<std::string>& words, ConditionId condition) {
  std::uint32_t node = 0;
  for (const std::string& word : words) {
    nodes_[node].goes_on = true;
    const auto fresh = static_cast<std::uint32_t>(nodes_.size());
    node = edges_.find_or_add(hash_of(node, hash_of(word)), fresh);
    if (node == fresh) nodes_.emplace_back();
  }
  nodes_[node].ends_here.push_back(condition);
}

void PhraseIndex::match(WordSplitter::Words words, Progress& progress, Hits& hits) const {
  for (const std::string_view word : words) {
    const std::uint64_t hash = hash_of(word);
    progress.push_back(0);
    std::size_t kept = 0;
    for (const std::uint32_t from : progress) {
      const std::uint32_t to = edges_.find(hash_of(from, hash));
      if (to == HashIndex::kAbsent) continue;
      const Node& node = nodes_[to];
      for (const ConditionId condition : node.ends_here) hits.push_back(condition);
      if (node.goes_on) progress[kept++] = to;
    }
    progress.resize(kept);
  }
}

}  // namespace riddle
