// Where a socket is, as MTAs spell it, and who may use it.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace riddle {

/// Where a milter listens: a path, or else a host and a port.
struct SocketAddress {
  std::string path;
  std::string host = "127.0.0.1";
  std::uint16_t port = 8895;

  bool is_unix() const { return !path.empty(); }
  bool operator==(const SocketAddress&) const = default;
};

/// Who may use a unix socket. What is unset follows the process and its umask.
struct SocketAccess {
  std::string owner;
  std::string group;
  std::optional<mode_t> mode;
};

/// Takes Postfix's `inet:HOST:PORT`, Sendmail's `inet:PORT@HOST`, and `unix:PATH`. Without a host
/// it is loopback. Throws Error.
SocketAddress parse_socket_address(std::string_view text);

/// This machine's.
std::string host_name();

/// As Postfix spells it.
std::string to_string(const SocketAddress& address);

}  // namespace riddle
