// Keeps the policy in step with its files, on a thread of its own so that mail never waits.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "daemon/file_watch.h"
#include "daemon/log.h"
#include "daemon/policy.h"

namespace riddle {

struct PolicySource {
  /// Empty if there is no settings file.
  std::string settings_path;
  /// Lays the command line over the settings, after each load.
  std::function<void(Settings&)> adjust;
};

/// A load that fails, or that races with a writer, leaves the policy as it was.
class Reloader {
 public:
  /// Loads the first policy, or throws Error.
  Reloader(PolicySource source, CurrentPolicy& policy, Log& log);
  ~Reloader();

  /// Begins to watch the files.
  void start();
  /// Reloads even if nothing seems to have changed. Safe from any thread.
  void request();

 private:
  void run();
  bool is_due();
  bool reload();
  std::shared_ptr<const Policy> load(std::uint64_t generation);

  PolicySource source_;
  CurrentPolicy& policy_;
  Log& log_;
  Settings at_start_;

  FileWatch watch_;
  /// The files as they were before the last load, and at the last look.
  FileWatch::Snapshot loaded_;
  FileWatch::Snapshot seen_;
  unsigned looks_since_change_ = 0;
  bool told_of_writer_ = false;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool requested_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace riddle
