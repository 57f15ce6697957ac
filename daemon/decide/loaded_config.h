// The settings and compiled rules that the daemon runs.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "config/settings.h"
#include "config/site/policies.h"
#include "daemon/decide/rule_hits.h"
#include "rules/match/matcher.h"

namespace riddle {

/// Settings and rules as of one load. A message keeps those that it began with.
struct LoadedConfig {
  /// Hits go on from those of `previous`.
  LoadedConfig(Settings its_settings, std::vector<RuleSet> sets,
               const LoadedConfig* previous = nullptr, SenderLists lists = {});

  Settings settings;
  Policies policies;
  /// Has the files of all policies.
  Matcher matcher;
  SenderLists sender_lists;
  /// Those that any policy may add, in lower case.
  std::vector<std::string> own_headers;
  RuleHits hits;
  /// Whether any verdict rejects, puts off, discards or holds.
  bool may_refuse;
  /// For the journal, if there is one.
  bool may_keep_copies;
  Bits quoted_conditions;
  /// Whether, in each policy with rules, the first file that can decide is a vote in which the body
  /// has a say.
  bool decides_only_at_end;
  /// Whether rules could refuse a message of which something is still to come.
  bool may_refuse_before_end;
  /// Whether it is worth asking the MTA to leave out the rest of a body.
  bool may_skip_body;
  /// Whether MAIL is worth a wait for these answers.
  bool may_refuse_by_lists;
  bool may_refuse_by_spf;
  /// 1 at the start, and one more with each reload. The log and the metrics call it `generation`.
  std::uint64_t load_number;
  std::chrono::system_clock::time_point loaded_at = std::chrono::system_clock::now();
  /// When each rule file had last been written.
  std::map<std::string, std::chrono::system_clock::time_point> written_at;
  /// A line for each fault in a sender list. Those do not stop a load.
  std::string faults_in_lists;
  /// Why the console's files were left out; empty if they were not.
  std::string fault_in_console;
  /// Of the file at `retrain.output`, if it is in use.
  std::string learned_checksum;
};

/// The one for new messages. Safe to use from any thread.
class CurrentConfig {
 public:
  std::shared_ptr<const LoadedConfig> get() const {
    const std::scoped_lock lock(mutex_);
    return config_;
  }

  void set(std::shared_ptr<const LoadedConfig> config) {
    const std::scoped_lock lock(mutex_);
    // The old config is freed with the argument, after the lock.
    config_.swap(config);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const LoadedConfig> config_;
};

}  // namespace riddle
