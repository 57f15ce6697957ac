// The figures behind /metrics.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "daemon/decide/site.h"
#include "daemon/observe/log.h"
#include "store/fleet/follower.h"

namespace riddle {

struct JournalFigures {
  std::size_t bytes = 0;
  std::size_t held_messages = 0;
  /// Since the start.
  std::size_t lost_rows = 0;
  std::size_t lost_copies = 0;
  std::size_t expired_holds = 0;
};

/// Safe to use from any thread.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void count(const Outcome& outcome);
  /// In Prometheus's text format.
  std::string render(const Site& site, const Log& log, const FleetStatus& fleet,
                     const JournalFigures& journal);
  MessageCounts messages_by_label() const;

 private:
  class Counts;
  std::unique_ptr<Counts> counts_;
};

}  // namespace riddle
