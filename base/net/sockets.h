// Opening the milter socket, from either end. Failures throw Error.
#pragma once

#include <sys/socket.h>

#include <chrono>
#include <string>

#include "base/files.h"
#include "base/net/socket_address.h"

namespace riddle {

/// The host is in numbers.
SocketAddress to_socket_address(const sockaddr* address);

/// A listening socket.
class Listener {
 public:
  /// A unix socket's file is replaced if nothing listens on it, and is removed again at the end.
  explicit Listener(SocketAddress address, const SocketAccess& access = {});
  /// Takes over a socket that another process opened, and leaves its file alone.
  explicit Listener(Descriptor inherited);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  int descriptor() const { return socket_.get(); }
  /// With the port that the system chose, if port 0 was asked for.
  const SocketAddress& address() const { return address_; }

 private:
  SocketAddress address_;
  Descriptor socket_;
  bool owns_file_ = false;
};

std::string accept_failure(int error);
/// When descriptors run out the client stays in the backlog, so trying again at once would spin.
constexpr std::chrono::milliseconds kAcceptPause{100};

/// A blocking connection, whose reads and writes give up after `timeout`.
Descriptor connect_to(const SocketAddress& address, std::chrono::seconds timeout);

}  // namespace riddle
