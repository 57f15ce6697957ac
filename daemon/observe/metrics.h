// The figures behind /metrics.
#pragma once

#include <memory>
#include <string>

#include "daemon/decide/site.h"
#include "daemon/observe/log.h"
#include "store/fleet/follower.h"

namespace riddle {

/// Safe to use from any thread.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void count(const Outcome& outcome);
  /// In Prometheus's text format.
  std::string render(const Site& site, const Log& log, const FleetStatus& fleet);
  MessageCounts messages_by_label() const;

 private:
  class Counts;
  std::unique_ptr<Counts> counts_;
};

}  // namespace riddle
