// A few read-only pages, one request to a connection.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "base/net/acceptor.h"
#include "daemon/observe/log.h"

namespace riddle {

struct HttpPage {
  unsigned status = 200;
  std::string text;
  std::string content_type = "text/plain; charset=utf-8";
};

/// Pages are made on the thread of `loop`, which must stop before the server ends.
class HttpServer {
 public:
  using Routes = std::map<std::string, std::function<HttpPage()>, std::less<>>;

  HttpServer(asio::io_context& loop, const Listener& listener, Log& log, Routes routes);

 private:
  /// Each open connection holds a share, which also counts them.
  std::shared_ptr<const Routes> routes_;
  Acceptor acceptor_;
};

}  // namespace riddle
