#include "base/net/sockets.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "base/accounts.h"
#include "base/error.h"

namespace riddle {
namespace {

struct Endpoint {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
};

std::vector<Endpoint> resolve(const SocketAddress& address) {
  std::vector<Endpoint> endpoints;
  const auto add = [&](const void* raw, socklen_t size) {
    std::memcpy(&endpoints.emplace_back(Endpoint{.size = size}).storage, raw, size);
  };
  if (address.is_unix()) {
    sockaddr_un local{.sun_family = AF_UNIX};
    if (address.path.size() >= sizeof local.sun_path) {
      fail_at(address.path, "a socket's path may have {} bytes", sizeof local.sun_path - 1);
    }
    address.path.copy(local.sun_path, address.path.size());
    add(&local, sizeof local);
    return endpoints;
  }
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int status =
      ::getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &first);
  if (status != 0) fail_at(to_string(address), "{}", ::gai_strerror(status));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(first, ::freeaddrinfo);
  for (const addrinfo* one = first; one != nullptr; one = one->ai_next) {
    add(one->ai_addr, one->ai_addrlen);
  }
  return endpoints;
}

// Small replies must not wait for Nagle's algorithm. Accepted sockets inherit the option.
void send_at_once(int socket) {
  const int on = 1;
  ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

Descriptor open_socket(const Endpoint& endpoint) {
  Descriptor socket(::socket(endpoint.storage.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  send_at_once(socket.get());
  const int on = 1;
  ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  return socket;
}

void remove_if_stale(const std::string& path, Endpoint endpoint) {
  struct stat existing{};
  if (::lstat(path.c_str(), &existing) != 0) return;
  if (!S_ISSOCK(existing.st_mode)) fail_at(path, "cannot listen: this file is not a socket");
  const Descriptor probe = open_socket(endpoint);
  if (::connect(probe.get(), endpoint.get(), endpoint.size) != 0 && errno == ECONNREFUSED) {
    ::unlink(path.c_str());
  }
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

SocketAddress address_of(int socket) {
  Endpoint endpoint;
  if (::getsockname(socket, endpoint.get(), &endpoint.size) != 0)
    fail_errno("socket", "cannot listen");
  return to_socket_address(endpoint.get());
}

}  // namespace

SocketAddress to_socket_address(const sockaddr* address) {
  if (address->sa_family == AF_UNIX) {
    const char* path = reinterpret_cast<const sockaddr_un*>(address)->sun_path;
    return {.path = *path == '\0' ? fmt::format("@{}", path + 1) : path};
  }
  std::array<char, NI_MAXHOST> host{};
  ::getnameinfo(address, sizeof(sockaddr_in6), host.data(), host.size(), nullptr, 0,
                NI_NUMERICHOST);
  // The port stands at the same place for IPv4 and IPv6.
  return {.host = host.data(),
          .port = ntohs(reinterpret_cast<const sockaddr_in*>(address)->sin_port)};
}

Listener::Listener(SocketAddress address, const SocketAccess& access)
    : address_(std::move(address)) {
  Endpoint endpoint = resolve(address_).front();
  if (address_.is_unix()) remove_if_stale(address_.path, endpoint);
  socket_ = open_socket(endpoint);
  if (::bind(socket_.get(), endpoint.get(), endpoint.size) != 0)
    fail_errno(to_string(address_), "cannot listen");
  // Before `listen`, so that no one gets in under the umask's mode.
  if (address_.is_unix()) set_access(address_.path, access);
  if (::listen(socket_.get(), SOMAXCONN) != 0) fail_errno(to_string(address_), "cannot listen");
  if (!address_.is_unix()) address_.port = address_of(socket_.get()).port;
  owns_file_ = address_.is_unix();
}

Listener::Listener(Descriptor inherited)
    : address_(address_of(inherited.get())), socket_(std::move(inherited)) {
  send_at_once(socket_.get());
}

Listener::~Listener() {
  if (owns_file_) ::unlink(address_.path.c_str());
}

bool accept_must_pause(int error) {
  return error != EAGAIN && error != ECONNABORTED && error != EINTR;
}

std::string accept_failure(int error) {
  return "cannot accept connections: " + std::generic_category().message(error);
}

Descriptor connect_to(const SocketAddress& address, std::chrono::seconds timeout) {
  int error = 0;
  for (Endpoint& endpoint : resolve(address)) {
    Descriptor socket = open_socket(endpoint);
    const timeval limit{.tv_sec = timeout.count()};
    ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    if (::connect(socket.get(), endpoint.get(), endpoint.size) == 0) return socket;
    error = errno;
  }
  errno = error;
  fail_errno(to_string(address), "cannot connect");
}

}  // namespace riddle
