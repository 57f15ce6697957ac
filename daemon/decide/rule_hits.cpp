#include "daemon/decide/rule_hits.h"

#include <functional>

namespace riddle {

RuleHits::RuleHits(std::span<const RuleSet> sets, const RuleHits* previous) : sets_(sets) {
  for (const RuleSet& set : sets) {
    std::vector<Count*>& places = by_place_.emplace_back();
    for (const Rule& rule : set.rules) {
      const Key key{set.path, rule.id, rule.shadow};
      std::shared_ptr<Count>& count = counts_[key];
      if (previous != nullptr && previous->counts_.contains(key)) count = previous->counts_.at(key);
      if (!count) count = std::make_shared<Count>(0);
      places.push_back(count.get());
    }
  }
}

void RuleHits::count(const Verdict& verdict) const {
  for (const auto* rules : {&verdict.rules, &verdict.against, &verdict.shadow}) {
    for (const Rule* rule : *rules) count(rule);
  }
}

void RuleHits::count(const Rule* rule) const {
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    const std::vector<Rule>& rules = sets_[i].rules;
    if (std::less()(rule, rules.data()) || !std::less()(rule, rules.data() + rules.size()))
      continue;
    by_place_[i][rule - rules.data()]->fetch_add(1, std::memory_order_relaxed);
  }
}

}  // namespace riddle
