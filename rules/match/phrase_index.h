// `has`: all words and phrases of a field in one trie over word hashes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/hash.h"
#include "mail/text/words.h"
#include "rules/match/hits.h"

namespace riddle {

class PhraseIndex {
 public:
  /// The phrases that the last words of a value have begun. Clear it between values.
  using Progress = std::vector<std::uint32_t>;

  void add(const std::vector<std::string>& words, ConditionId condition);
  bool empty() const { return nodes_.size() == 1; }

  /// One look-up a word, and one more for each phrase under way, however many phrases there are.
  /// Takes a batch that is not empty.
  void match(Words words, Progress& progress, Hits& hits) const;

 private:
  struct Node {
    /// The first of the conditions whose phrase ends here, and how many there are.
    ConditionId condition = 0;
    std::uint32_t conditions : 31 = 0;
    std::uint32_t goes_on : 1 = 0;
  };

  /// From the node `from`, by the word at `at`.
  struct Step {
    std::uint32_t from;
    std::uint32_t at;
  };

  void walk(std::span<Step> steps, Words words, Progress& progress, Hits& hits) const;

  /// Node 0 is the root.
  std::vector<Node> nodes_{1};
  /// By node, its conditions after the first.
  std::unordered_map<std::uint32_t, Hits> further_conditions_;
  /// From a node and a word to the next node.
  HashIndex edges_;
  HashFilter filter_;
};

}  // namespace riddle
