// Keeps the config in step with its files, on a thread of its own so that mail never waits.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "daemon/decide/site.h"
#include "daemon/observe/log.h"
#include "daemon/reload/file_watch.h"

namespace riddle {

struct ConfigSource {
  /// Empty if there is no settings file.
  std::string settings_path;
  /// Lays the command line over the settings, after each load.
  std::function<void(Settings&)> adjust;

  Settings load(Diagnostics& diagnostics) const;
};

/// A load that fails, or that races with a writer, leaves the config as it was. A newer edit
/// overtakes a load that is still running.
class Reloader {
 public:
  /// Loads the first config, or throws Error. `at_start` is what the process was set up with.
  Reloader(ConfigSource source, Settings at_start, Site& site, Log& log);
  ~Reloader();

  /// Tells systemd that the daemon is ready, and begins to watch the files.
  void start();
  /// Reloads even if nothing seems to have changed. Safe from any thread.
  void request();

 private:
  void run();
  bool is_due();
  bool reload();
  void install(const std::shared_ptr<const LoadedConfig>& next);
  void tell_of_faults(const LoadedConfig& config);
  bool must_give_way();
  void keep_running(const std::string& fault, bool may_pass);
  std::shared_ptr<const LoadedConfig> load();
  /// Without the console's, if there is such a fault.
  std::shared_ptr<const LoadedConfig> load_files(const std::string& fault_in_console);

  ConfigSource source_;
  Settings at_start_;
  Site& site_;
  Log& log_;

  FileWatch watch_;
  /// The files as they were before the last load, and at the last poll.
  FileWatch::Snapshot loaded_;
  FileWatch::Snapshot seen_;
  unsigned polls_since_change_ = 0;
  bool told_of_writer_ = false;
  unsigned times_overtaken_ = 0;
  /// Set while the last load failed for a reason that may pass by itself.
  std::optional<std::chrono::steady_clock::time_point> retry_at_;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool requested_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace riddle
