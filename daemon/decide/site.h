// The daemon's state that outlives a connection.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "daemon/decide/dns_source.h"
#include "daemon/decide/journal_sink.h"
#include "daemon/decide/loaded_config.h"
#include "daemon/decide/outcome.h"

namespace riddle {

/// What all connections share.
struct Site {
  CurrentConfig config;
  /// Called from any thread.
  std::function<void(const Outcome&)> report;
  /// Must be set if the settings may have a journal.
  JournalSink* journal = nullptr;
  /// Must be set if the settings may ask anything of DNS.
  DnsSource* dns = nullptr;
  /// While set, new messages get a temporary failure.
  std::atomic<bool> draining = false;
  std::atomic<std::size_t> connections = 0;
  std::atomic<std::size_t> open_messages = 0;
  std::atomic<std::size_t> failed_reloads = 0;
  std::atomic<bool> last_reload_failed = false;
};

}  // namespace riddle
