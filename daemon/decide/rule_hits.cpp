#include "daemon/decide/rule_hits.h"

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
  for (const auto* rules : {&verdict.rules, &verdict.against}) {
    for (const Rule* rule : *rules) count(*verdict.set, rule);
  }
  for (const auto* rules : {&verdict.point_rules, &verdict.shadow}) {
    for (const Rule* rule : *rules) count(set_of(*rule, sets_), rule);
  }
}

void RuleHits::count(const RuleSet& set, const Rule* rule) const {
  by_place_[&set - sets_.data()][rule - set.rules.data()]->fetch_add(1, std::memory_order_relaxed);
}

}  // namespace riddle
