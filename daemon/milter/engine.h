// The milter front ends. Each gives every connection a Transaction.
#pragma once

#include <chrono>
#include <memory>

#include "base/net/sockets.h"
#include "daemon/decide/site.h"
#include "daemon/observe/log.h"

namespace riddle {

/// Serves until it is destroyed. All that it was started with must outlive it.
class Engine {
 public:
  virtual ~Engine() = default;

  /// False if it has stopped serving, or has been stuck for longer than `timeout`. For one thread.
  virtual bool is_alive(std::chrono::milliseconds timeout) = 0;
  /// Without that, new connections wait. An engine may be unable to stop it.
  virtual void set_accepting(bool /*accepts*/) {}
};

std::unique_ptr<Engine> start_asio_engine(const Listener& listener, unsigned threads, Site& site,
                                          Log& log);

/// Once in a process. Its connections are closed only when the process ends.
std::unique_ptr<Engine> start_libmilter_engine(const Listener& listener, Site& site, Log& log);

}  // namespace riddle
