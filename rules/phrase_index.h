// `has`: all words and phrases of a field in one trie over word hashes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/hash.h"
#include "mail/words.h"
#include "rules/hits.h"

namespace riddle {

class PhraseIndex {
 public:
  /// The phrases that the last words of a value have begun. Clear it between values.
  using Progress = std::vector<std::uint32_t>;

  void add(const std::vector<std::string>& words, ConditionId condition);
  bool empty() const { return nodes_.size() == 1; }

  /// One look-up a word, and one more for each phrase under way, however many phrases there are.
  void match(WordSplitter::Words words, Progress& progress, Hits& hits) const;

 private:
  struct Node {
    Hits ends_here;
    bool goes_on = false;
  };

  /// Node 0 is the root.
  std::vector<Node> nodes_{1};
  /// From a node and a word to the next node.
  HashIndex edges_;
};

}  // namespace riddle
