// Accepts the connections of a listening socket, on an event loop.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/net/asio.h"
#include "base/net/sockets.h"

namespace riddle {

/// Calls its handlers on the thread of `loop`, which must stop first.
class Acceptor {
 public:
  struct Handlers {
    /// The loop that is to serve the next connection.
    std::function<asio::io_context&()> next_loop;
    std::function<void(Socket)> admit;
    std::function<void(std::string_view)> complain;
  };

  Acceptor(asio::io_context& loop, const Listener& listener, Handlers handlers);

  /// From any thread. While it is off, connections wait, also for whoever else has the socket.
  void set_on(bool is_on);

 private:
  void accept();

  ListeningSocket socket_;
  asio::steady_timer pause_;
  Handlers handlers_;
  std::optional<Socket> client_;
  bool is_on_ = true;
  bool is_waiting_ = false;
};

}  // namespace riddle
