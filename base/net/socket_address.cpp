#include "base/net/socket_address.h"

#include <unistd.h>

#include <array>
#include <climits>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {

SocketAddress parse_socket_address(std::string_view text) {
  std::string_view rest = trim(text);
  SocketAddress address;
  if (take_prefix(rest, "unix:") || take_prefix(rest, "local:") || rest.starts_with('/')) {
    if (rest.empty()) fail("{} has no path; write unix:/run/riddle/milter.sock", in_quotes(text));
    address.path = rest;
    return address;
  }
  if (take_prefix(rest, "inet6:")) address.host = "::1";
  take_prefix(rest, "inet:");

  std::string_view host;
  std::string_view port = rest;
  if (const std::size_t at_sign = rest.find('@'); at_sign != std::string_view::npos) {
    port = rest.substr(0, at_sign);
    host = rest.substr(at_sign + 1);
  } else if (const std::size_t colon = rest.rfind(':'); colon != std::string_view::npos) {
    host = rest.substr(0, colon);
    port = rest.substr(colon + 1);
  }
  const std::optional<std::uint16_t> number = parse_integer<std::uint16_t>(port);
  if (!number) {
    fail(
        "{} is not a socket address; write inet:HOST:PORT, inet:PORT@HOST or unix:PATH, with a "
        "port up to 65535",
        in_quotes(text));
  }
  address.port = *number;
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!host.empty()) address.host = host;
  return address;
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> host{};
  ::gethostname(host.data(), HOST_NAME_MAX);
  return host.data();
}

std::string to_string(const SocketAddress& address) {
  if (address.is_unix()) return "unix:" + address.path;
  const bool is_v6 = contains(address.host, ":");
  return fmt::format("inet:{}:{}", is_v6 ? "[" + address.host + "]" : address.host, address.port);
}

}  // namespace riddle
