#include "base/net/acceptor.h"

namespace riddle {

Acceptor::Acceptor(asio::io_context& loop, const Listener& listener, Handlers handlers)
    : socket_(loop, Protocol(AF_UNSPEC, 0), ::dup(listener.descriptor())),
      pause_(loop),
      handlers_(std::move(handlers)) {
  accept();
}

void Acceptor::stop() {
  asio::post(socket_.get_executor(), [this] { socket_.close(); });
}

void Acceptor::accept() {
  socket_.async_accept(client_.emplace(handlers_.next_loop()), [this](ErrorCode error) {
    if (!error) {
      Socket client = std::move(*client_);
      accept();
      handlers_.admit(std::move(client));
      return;
    }
    if (!socket_.is_open()) return;
    handlers_.complain(accept_failure(error.value()));
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](ErrorCode cancelled) {
      if (!cancelled) accept();
    });
  });
}

}  // namespace riddle
