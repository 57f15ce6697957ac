#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "config/settings.h"
#include "rules/matcher.h"

namespace riddle {

/// Settings and rules as of one load. A message keeps the policy that it began with.
struct Policy {
  Policy(Settings its_settings, std::vector<RuleSet> sets, std::uint64_t its_generation)
      : settings(std::move(its_settings)), matcher(std::move(sets)), generation(its_generation) {}

  Settings settings;
  Matcher matcher;
  /// 1 at the start, and one more with each reload.
  std::uint64_t generation;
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
