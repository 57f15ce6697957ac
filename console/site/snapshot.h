// The settings and the rule files as they are on the disk, loaded again when one changes.
#pragma once

#include <ctime>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "config/settings.h"
#include "rules/rule.h"

namespace riddle::web {

struct Snapshot {
  /// The files that load. A learned one still has its vetoed rules.
  std::vector<RuleSet> sets;
  /// The last that were sound. They have a console.
  Settings settings;
  std::vector<std::string> vetoes;
  /// Why the settings or a file do not load.
  std::vector<Fault> faults;
  std::time_t loaded_at = std::time(nullptr);

  bool is_vetoed(const Rule& rule, const RuleSet& set) const;
  /// The sets as the daemon has them.
  std::vector<RuleSet> sets_in_use() const;
  /// Throws the faults, if there are any.
  void require_sound() const;
};

/// Safe to share between threads.
class SnapshotSource {
 public:
  /// `large_work` is locked while rules are parsed.
  SnapshotSource(Settings settings, std::mutex& large_work)
      : large_work_(large_work), settings_(std::move(settings)) {}

  std::shared_ptr<const Snapshot> current();

 private:
  std::shared_ptr<const Snapshot> load();
  RuleSet load_file(const std::string& path);
  void watch(const std::string& path);

  std::mutex mutex_;
  std::mutex& large_work_;
  Settings settings_;
  std::shared_ptr<const Snapshot> snapshot_;
  /// By path, what `stat` said of each file before it was read.
  std::map<std::string, std::string> stamps_;
  std::map<std::string, std::string> earlier_stamps_;
};

}  // namespace riddle::web
