#pragma once

#include <functional>

#include "daemon/asio.h"
#include "daemon/log.h"
#include "daemon/sockets.h"

namespace riddle {

/// Hands each new connection to `admit`, on the thread of `loop`, which must stop first.
class Acceptor {
 public:
  Acceptor(asio::io_context& loop, const Listener& listener, Log& log,
           std::function<void(Descriptor)> admit);

 private:
  void wait_for_client();
  void accept();

  asio::posix::stream_descriptor socket_;
  asio::steady_timer pause_;
  Log& log_;
  std::function<void(Descriptor)> admit_;
};

}  // namespace riddle
