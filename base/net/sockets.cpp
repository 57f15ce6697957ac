#include "base/net/sockets.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <vector>

#include "base/accounts.h"
#include "base/error.h"
#include "base/net/asio.h"

// After asio.h, which prepares for them.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>

namespace riddle {
namespace {

using Tcp = asio::ip::tcp;

std::vector<Protocol::endpoint> resolve(asio::io_context& loop, const SocketAddress& address) {
  if (address.is_unix()) {
    constexpr std::size_t kMaxPath = sizeof(sockaddr_un::sun_path) - 1;
    if (address.path.size() > kMaxPath)
      fail_at(address.path, "a socket's path may have {} bytes", kMaxPath);
    return {asio::local::stream_protocol::endpoint(address.path)};
  }
  ErrorCode error;
  std::vector<Protocol::endpoint> endpoints;
  for (const auto& found : Tcp::resolver(loop).resolve(address.host, std::to_string(address.port),
                                                       Tcp::resolver::numeric_service, error)) {
    endpoints.emplace_back(found.endpoint());
  }
  if (error) fail_at(to_string(address), "{}", error.message());
  return endpoints;
}

// Small replies must not wait for Nagle's algorithm. Accepted sockets inherit the option.
template <class AnySocket>
void send_at_once(AnySocket& socket) {
  ErrorCode not_tcp;
  std::ignore = socket.set_option(Tcp::no_delay(true), not_tcp);
}

void remove_if_stale(asio::io_context& loop, const std::string& path,
                     const Protocol::endpoint& endpoint) {
  struct stat existing{};
  if (::lstat(path.c_str(), &existing) != 0) return;
  if (!S_ISSOCK(existing.st_mode)) fail_at(path, "cannot listen: this file is not a socket");
  ErrorCode error;
  if (Socket(loop).connect(endpoint, error) == asio::error::connection_refused)
    ::unlink(path.c_str());
}

void set_access(const std::string& path, const SocketAccess& access) {
  const uid_t owner = access.owner.empty() ? -1 : find_user(access.owner).id;
  const gid_t group = access.group.empty() ? -1 : find_group(access.group);
  if (::lchown(path.c_str(), owner, group) != 0) fail_errno(path, "cannot set the owner and group");
  // The folder may be another user's, who could put a link in the socket's place.
  if (access.mode && ::fchmodat(AT_FDCWD, path.c_str(), *access.mode, AT_SYMLINK_NOFOLLOW) != 0) {
    fail_errno(path, "cannot set the mode");
  }
}

std::error_code to_standard(const ErrorCode& error) {
  return {error.value(), std::generic_category()};
}

}  // namespace

SocketAddress to_socket_address(const sockaddr* address) {
  if (address->sa_family == AF_UNIX) {
    const char* path = reinterpret_cast<const sockaddr_un*>(address)->sun_path;
    return {.path = *path == '\0' ? fmt::format("@{}", path + 1) : path};
  }
  Tcp::endpoint endpoint;
  std::memcpy(endpoint.data(), address,
              address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6));
  return {.host = endpoint.address().to_string(), .port = endpoint.port()};
}

Listener::Listener(SocketAddress address, const SocketAccess& access)
    : address_(std::move(address)) {
  try {
    asio::io_context loop;
    const Protocol::endpoint endpoint = resolve(loop, address_).front();
    if (address_.is_unix()) remove_if_stale(loop, address_.path, endpoint);
    ListeningSocket socket(loop, endpoint.protocol());
    send_at_once(socket);
    socket.set_option(ListeningSocket::reuse_address(true));
    socket.bind(endpoint);
    // Before `listen`, so that no one gets in under the umask's mode.
    if (address_.is_unix()) set_access(address_.path, access);
    socket.listen();
    if (!address_.is_unix()) address_.port = to_socket_address(socket.local_endpoint().data()).port;
    socket_ = Descriptor(socket.release());
  } catch (const boost::system::system_error& error) {
    fail_system(to_string(address_), "cannot listen", to_standard(error.code()));
  }
  owns_file_ = address_.is_unix();
}

Listener::Listener(Descriptor inherited) {
  asio::io_context loop;
  ListeningSocket socket(loop, Protocol(AF_UNSPEC, 0), inherited.release());
  send_at_once(socket);
  address_ = to_socket_address(socket.local_endpoint().data());
  socket_ = Descriptor(socket.release());
}

Listener::~Listener() {
  if (owns_file_) ::unlink(address_.path.c_str());
}

std::string accept_failure(int error) {
  return "cannot accept connections: " + std::generic_category().message(error);
}

// Asio's blocking calls wait on past a socket's timeouts, so these are the system's own.
Descriptor connect_to(const SocketAddress& address, std::chrono::seconds timeout) {
  asio::io_context loop;
  std::error_code error;
  for (const Protocol::endpoint& endpoint : resolve(loop, address)) {
    Descriptor socket(::socket(endpoint.protocol().family(), SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    const timeval limit{.tv_sec = timeout.count()};
    ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    if (::connect(socket.get(), endpoint.data(), static_cast<socklen_t>(endpoint.size())) == 0)
      return socket;
    error.assign(errno, std::generic_category());
  }
  fail_system(to_string(address), "cannot connect", error);
}

}  // namespace riddle
