#include "console/http/server.h"

// Before all of Boost.
#include "base/net/acceptor.h"

#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <csignal>
#include <limits>

#include "base/strings.h"

namespace riddle::web {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t kWorkers = 4;
constexpr long kMaxConnections = 200;
constexpr std::uint32_t kMaxHeaderBytes = 16 << 10;
constexpr std::chrono::seconds kTimeForHeaders{20};
constexpr std::chrono::seconds kTimeForBody{120};
constexpr std::chrono::seconds kTimeToClose{5};

struct Shared {
  const Service& service;
  asio::thread_pool& workers;
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, std::shared_ptr<const Shared> shared)
      : shared_(std::move(shared)), socket_(std::move(socket)), deadline_(socket_.get_executor()) {}

  void read_headers() {
    allow(kTimeForHeaders);
    parser_.emplace().header_limit(kMaxHeaderBytes);
    parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
    http::async_read_header(socket_, input_, *parser_, then(&Connection::read_body));
  }

 private:
  using Step = void (Connection::*)(ErrorCode);

  std::function<void(ErrorCode, std::size_t)> then(Step step) {
    return [self = shared_from_this(), step](ErrorCode error, std::size_t /*bytes*/) {
      ((*self).*step)(error);
    };
  }

  void allow(std::chrono::seconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](ErrorCode cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->socket_.close();
    });
  }

  void read_body(ErrorCode error) {
    if (error == http::error::header_limit)
      return refuse(431, fmt::format("The headers may have {} KB.", kMaxHeaderBytes >> 10));
    if (error == http::error::end_of_stream) return;
    if (error) return refuse(400, "This is not HTTP.");
    if (parser_->chunked()) return refuse(411, "Give the length of the body.");
    const auto& head = parser_->get();
    request_ = {head.method() == http::verb::head ? "GET" : std::string(head.method_string()),
                std::string(head.target())};
    for (const auto& field : head)
      request_.headers[lower(std::string(field.name_string()))] = std::string(field.value());
    if (const auto peer = socket_.remote_endpoint(error); peer.protocol().family() != AF_UNIX)
      request_.client_ip = to_socket_address(peer.data()).host;
    request_.is_too_large =
        parser_->content_length().value_or(0) > shared_->service.body_limit(request_);
    if (request_.is_too_large) return work({});
    allow(kTimeForBody);
    http::async_read(socket_, input_, *parser_, then(&Connection::work));
  }

  void work(ErrorCode error) {
    if (error) return;
    deadline_.cancel();
    request_.body = std::move(parser_->get().body());
    asio::post(
        shared_->workers, [self = shared_from_this(), loop = socket_.get_executor()]() mutable {
          Request request = std::move(self->request_);
          Response response = self->shared_->service.respond(request);
          asio::post(loop, [self = std::move(self), response = std::move(response)]() mutable {
            self->write(std::move(response));
          });
        });
  }

  void refuse(unsigned status, const std::string& why) {
    write({status, why + "\n", {{"Content-Type", "text/plain; charset=utf-8"}}});
  }

  void write(Response response) {
    response_ = {};
    response_.result(response.status);
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.keep_alive(parser_->is_done() && parser_->keep_alive());
    response_.content_length(response.body.size());
    if (parser_->get().method() != http::verb::head) response_.body() = std::move(response.body);
    allow(kTimeForBody);
    http::async_write(socket_, response_, then(&Connection::go_on));
  }

  void go_on(ErrorCode error) {
    std::string().swap(response_.body());
    if (error) return;
    if (response_.keep_alive()) return read_headers();
    std::ignore = socket_.shutdown(Socket::shutdown_send, error);
    allow(kTimeToClose);
    discard_input(error);
  }

  // To close with input unread would reset the connection, and the client would not see the answer.
  void discard_input(ErrorCode error) {
    input_.clear();
    if (!error) socket_.async_read_some(input_.prepare(1 << 16), then(&Connection::discard_input));
  }

  std::shared_ptr<const Shared> shared_;
  Socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer input_;
  std::optional<http::request_parser<http::string_body>> parser_;
  Request request_;
  http::response<http::string_body> response_;
};

}  // namespace

void serve_http(const Listener& listener, const Service& service) {
  asio::io_context loop(1);
  asio::signal_set signals(loop, SIGINT, SIGTERM);
  signals.async_wait([&](ErrorCode /*error*/, int /*signal*/) { loop.stop(); });
  asio::thread_pool workers(kWorkers);
  const auto shared = std::make_shared<const Shared>(Shared{service, workers});
  const Acceptor acceptor(
      loop, listener,
      {.next_loop = [&]() -> auto& { return loop; },
       .admit =
           [&](Socket socket) {
             if (shared.use_count() > kMaxConnections) return;
             std::make_shared<Connection>(std::move(socket), shared)->read_headers();
           },
       .complain = service.complain});
  service.ready();
  while (!loop.stopped()) {
    try {
      loop.run();
    } catch (const std::exception& error) {
      service.complain(error.what());
    }
  }
  workers.join();
}

}  // namespace riddle::web
