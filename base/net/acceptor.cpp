#include "base/net/acceptor.h"

#include <sys/socket.h>

namespace riddle {

Acceptor::Acceptor(asio::io_context& loop, const Listener& listener, Complain complain,
                   std::function<void(Descriptor)> admit)
    : socket_(loop, ::dup(listener.descriptor())),
      pause_(loop),
      complain_(std::move(complain)),
      admit_(std::move(admit)) {
  socket_.non_blocking(true);
  wait_for_client();
}

void Acceptor::wait_for_client() {
  socket_.async_wait(asio::posix::stream_descriptor::wait_read, [this](ErrorCode error) {
    if (!error) accept();
  });
}

void Acceptor::accept() {
  Descriptor client(::accept4(socket_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC));
  if (client.get() >= 0 || !accept_must_pause(errno)) {
    wait_for_client();
    if (client.get() >= 0) admit_(std::move(client));
    return;
  }
  complain_(accept_failure(errno));
  pause_.expires_after(kAcceptPause);
  pause_.async_wait([this](ErrorCode error) {
    if (!error) accept();
  });
}

}  // namespace riddle
