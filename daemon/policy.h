#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "config/settings.h"
#include "daemon/rule_hits.h"
#include "rules/matcher.h"

namespace riddle {

/// Settings and rules as of one load. A message keeps the policy that it began with.
struct Policy {
  /// Hits go on from those of `previous`.
  Policy(Settings its_settings, std::vector<RuleSet> sets, const Policy* previous = nullptr)
      : settings(std::move(its_settings)),
        matcher(std::move(sets)),
        hits(matcher.sets(), previous == nullptr ? nullptr : &previous->hits),
        generation(previous == nullptr ? 1 : previous->generation + 1) {}

  Settings settings;
  Matcher matcher;
  RuleHits hits;
  /// 1 at the start, and one more with each reload.
  std::uint64_t generation;
  std::chrono::system_clock::time_point loaded_at = std::chrono::system_clock::now();
  /// When each rule file had last been written.
  std::map<std::string, std::chrono::system_clock::time_point> written_at;
};

/// The policy for new messages. Safe to use from any thread.
class CurrentPolicy {
 public:
  std::shared_ptr<const Policy> get() const {
    const std::scoped_lock lock(mutex_);
    return policy_;
  }

  void set(std::shared_ptr<const Policy> policy) {
    const std::scoped_lock lock(mutex_);
    // The old policy is freed with the argument, after the lock.
    policy_.swap(policy);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Policy> policy_;
};

}  // namespace riddle
