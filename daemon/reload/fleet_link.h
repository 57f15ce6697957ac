// Follows the fleet's rules and reports to it, on a thread of its own so that mail never waits.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "daemon/observe/log.h"
#include "daemon/reload/reloader.h"
#include "store/fleet/follower.h"

namespace riddle {

/// It does nothing while the settings have no `fleet`.
class FleetLink {
 public:
  FleetLink(const SocketAddress& listening_at, const Site& site, Reloader& reloader, Log& log,
            std::function<MessageCounts()> count_messages);

  void start();
  /// Safe from any thread.
  FleetStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run(const std::stop_token& stop);
  void step(const LoadedConfig& config, const FleetSettings& fleet);
  void note_rules_in_use(const LoadedConfig& config, Publication publication);
  std::optional<FleetProblem> follow(const Settings& settings, const FleetSettings& fleet,
                                     const Publication& last);
  void report(FleetStore& store, const FleetSettings& fleet);
  void note_problem(const std::optional<FleetProblem>& problem);

  const Site& site_;
  Reloader& reloader_;
  Log& log_;
  std::function<MessageCounts()> count_messages_;
  std::string default_name_;
  std::time_t started_ = std::time(nullptr);

  Follower follower_;
  std::optional<FleetStore> store_;
  FleetSettings connected_with_;
  Publication in_use_;
  bool last_poll_failed_ = false;
  Clock::time_point report_due_;

  mutable std::mutex mutex_;
  /// Only the thread changes it.
  FleetStatus status_;
  std::condition_variable_any wake_;
  std::jthread thread_;
};

}  // namespace riddle
