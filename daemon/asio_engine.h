// The milter front end on Boost.Asio: an event loop to each thread, and a connection on one of
// them.
#pragma once

#include <memory>

#include "daemon/log.h"
#include "daemon/site.h"
#include "daemon/sockets.h"

namespace riddle {

/// Serves from construction to destruction, which closes all connections.
class AsioEngine {
 public:
  /// All arguments must outlive the engine.
  AsioEngine(const Listener& listener, unsigned threads, Site& site, Log& log);
  ~AsioEngine();

 private:
  class Loops;
  std::unique_ptr<Loops> loops_;
};

}  // namespace riddle
