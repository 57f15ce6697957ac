#include "base/net/acceptor.h"

#include <utility>

namespace riddle {

Acceptor::Acceptor(asio::io_context& loop, const Listener& listener, Handlers handlers)
    : socket_(loop, Protocol(AF_UNSPEC, 0), ::dup(listener.descriptor())),
      pause_(loop),
      handlers_(std::move(handlers)) {
  accept();
}

void Acceptor::set_on(bool is_on) {
  asio::post(socket_.get_executor(), [this, is_on] {
    is_on_ = is_on;
    if (!is_on) socket_.cancel();
    accept();
  });
}

void Acceptor::accept() {
  if (!is_on_ || std::exchange(is_waiting_, true)) return;
  socket_.async_accept(client_.emplace(handlers_.next_loop()), [this](ErrorCode error) {
    is_waiting_ = false;
    if (error == asio::error::operation_aborted) return accept();
    if (!error) {
      Socket client = std::move(*client_);
      accept();
      handlers_.admit(std::move(client));
      return;
    }
    handlers_.complain(accept_failure(error.value()));
    pause_.expires_after(kAcceptPause);
    pause_.async_wait([this](ErrorCode cancelled) {
      if (!cancelled) accept();
    });
  });
}

}  // namespace riddle
