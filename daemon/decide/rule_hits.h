// How often each rule has triggered.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "rules/verdict.h"

namespace riddle {

/// A rule that keeps its file and id over a reload keeps its count. Safe to use from any thread.
class RuleHits {
 public:
  struct Key {
    std::string file;
    std::string id;
    bool shadow;

    auto operator<=>(const Key&) const = default;
  };
  using Count = std::atomic<std::uint64_t>;

  /// `sets` must outlive this.
  RuleHits(std::span<const RuleSet> sets, const RuleHits* previous);

  /// Counts the rules that decided, voted or gave points, and the shadow rules.
  void count(const Verdict& verdict) const;
  const std::map<Key, std::shared_ptr<Count>>& all() const { return counts_; }

 private:
  void count(const RuleSet& set, const Rule* rule) const;

  std::span<const RuleSet> sets_;
  std::map<Key, std::shared_ptr<Count>> counts_;
  /// By set and by rule, to spare each hit a search.
  std::vector<std::vector<Count*>> by_place_;
};

}  // namespace riddle
