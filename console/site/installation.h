// What the console knows of the installation between requests, and the thread that keeps it fresh.
#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "console/site/jobs.h"
#include "console/site/snapshot.h"
#include "store/journal/tally.h"

namespace riddle::web {

/// Safe to share between threads.
class Installation {
 public:
  explicit Installation(const Settings& settings);

  std::shared_ptr<const Snapshot> snapshot() { return snapshots_.current(); }
  /// Returns false if older rows are still being counted.
  bool read_tally(const Settings& settings, const std::function<void(const JournalTally&)>& read);

  /// Locked while rules are parsed, or a whole message is in memory. So the console
  /// needs the memory for only one of those.
  std::mutex large_work;
  /// Locked from the look at a thing to its change.
  std::mutex changing;
  Jobs jobs;

 private:
  /// Counts some more, and returns whether that was all.
  bool count_rows(const Settings& settings);
  void keep_fresh(const std::stop_token& stop);

  SnapshotSource snapshots_;
  std::mutex tally_mutex_;
  JournalTally tally_;
  std::jthread thread_;
};

}  // namespace riddle::web
