// The console's HTTP server. One thread reads and writes, and a few others make the pages.
#pragma once

#include <cstddef>
#include <functional>

#include "base/net/sockets.h"
#include "console/http/exchange.h"

namespace riddle::web {

struct Service {
  /// The most bytes of body that are read for a request. It must be quick.
  std::function<std::size_t(const Request&)> body_limit;
  /// Called on several threads. It must not throw.
  std::function<Response(Request&)> respond;
  std::function<void(std::string_view)> complain;
  /// Called once signals are heeded.
  std::function<void()> ready;
};

/// Returns after SIGINT or SIGTERM, when the requests in hand have been dealt with.
void serve_http(const Listener& listener, const Service& service);

}  // namespace riddle::web
