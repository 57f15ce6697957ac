#include "daemon/observe/http_server.h"

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace riddle {
namespace {

namespace http = boost::beast::http;

// So that this port cannot use up the descriptors that mail needs.
constexpr long kMaxConnections = 100;
constexpr std::chrono::seconds kMaxTime{5};

class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Socket socket, std::shared_ptr<const HttpServer::Routes> routes)
      : routes_(std::move(routes)),
        socket_(std::move(socket)),
        deadline_(socket_.get_executor(), kMaxTime) {}

  void start() {
    deadline_.async_wait([weak = weak_from_this()](ErrorCode error) {
      if (const auto self = weak.lock(); self && !error) self->socket_.close();
    });
    http::async_read(socket_, input_, request_,
                     [self = shared_from_this()](ErrorCode error, std::size_t /*size*/) {
                       self->respond(error ? HttpPage{400, "bad request\n"} : self->page());
                     });
  }

 private:
  HttpPage page() const {
    const std::string_view target(request_.target().data(), request_.target().size());
    const auto route = routes_->find(target.substr(0, target.find('?')));
    if (route == routes_->end()) return {404, "not found\n"};
    const http::verb method = request_.method();
    if (method != http::verb::get && method != http::verb::head) return {405, "use GET\n"};
    return route->second();
  }

  void respond(HttpPage page) {
    response_.result(page.status);
    response_.set(http::field::content_type, page.content_type);
    response_.set(http::field::allow, "GET, HEAD");
    response_.keep_alive(false);
    response_.content_length(page.text.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(page.text);
    http::async_write(socket_, response_,
                      [self = shared_from_this()](ErrorCode /*error*/, std::size_t /*size*/) {});
  }

  std::shared_ptr<const HttpServer::Routes> routes_;
  Socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer input_;
  http::request<http::empty_body> request_;
  http::response<http::string_body> response_;
};

}  // namespace

HttpServer::HttpServer(asio::io_context& loop, const Listener& listener, Log& log, Routes routes)
    : routes_(std::make_shared<const Routes>(std::move(routes))),
      acceptor_(loop, listener,
                {.next_loop = [&loop]() -> auto& { return loop; },
                 .admit =
                     [this](Socket socket) {
                       if (routes_.use_count() > kMaxConnections) return;
                       std::make_shared<Exchange>(std::move(socket), routes_)->start();
                     },
                 .complain = [&log](std::string_view fault) { log.complain(fault); }}) {}

}  // namespace riddle
