// Accepts the connections of a listening socket, on an event loop.
#pragma once

#include <functional>

#include "base/net/asio.h"
#include "base/net/sockets.h"

namespace riddle {

/// Hands each new connection to `admit`, on the thread of `loop`, which must stop first.
class Acceptor {
 public:
  using Complain = std::function<void(std::string_view)>;

  Acceptor(asio::io_context& loop, const Listener& listener, Complain complain,
           std::function<void(Descriptor)> admit);

 private:
  void wait_for_client();
  void accept();

  asio::posix::stream_descriptor socket_;
  asio::steady_timer pause_;
  Complain complain_;
  std::function<void(Descriptor)> admit_;
};

}  // namespace riddle
