// Opening the milter socket, from either end. Failures throw Error.
#pragma once

#include <chrono>

#include "base/files.h"
#include "config/socket_address.h"

namespace riddle {

/// A listening socket. A unix socket's file is replaced if nothing listens on it, and is removed
/// again at the end.
class Listener {
 public:
  explicit Listener(SocketAddress address);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  int descriptor() const { return socket_.get(); }
  /// With the port that the system chose, if port 0 was asked for.
  const SocketAddress& address() const { return address_; }

 private:
  SocketAddress address_;
  Descriptor socket_;
};

/// A blocking connection, whose reads and writes give up after `patience`.
Descriptor connect_to(const SocketAddress& address, std::chrono::seconds patience);

}  // namespace riddle
