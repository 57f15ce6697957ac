// What keeps other sites, and guessers of passwords, out of the console.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "config/console_settings.h"
#include "console/http/exchange.h"

namespace riddle::web {

/// Another site could point a name of its own at this address, and then read the pages.
bool is_own_host(const Request& request, const ConsoleSettings& settings);

/// Whether the browser says that a page of another site made the request.
bool is_from_another_site(const Request& request);

/// That of the connection or, behind a proxy on this machine, the one that the proxy names.
std::string client_of(const Request& request);

/// Adds those that the response lacks.
void add_security_headers(Response& response);

/// In 15 minutes: 5 wrong passwords for a name from one address, 20 from an address, and 50 for a
/// name. So one guesser cannot lock another person out. Safe to share between threads.
class SignInLimit {
 public:
  /// Counts an attempt as wrong. Throws HttpError if a limit has been reached.
  void begin_attempt(const std::string& client, std::string_view name);
  void forgive(const std::string& client, std::string_view name);

 private:
  struct Count {
    std::chrono::steady_clock::time_point until;
    unsigned attempts = 0;
  };

  std::mutex mutex_;
  std::map<std::uint64_t, Count> counts_;
};

}  // namespace riddle::web
