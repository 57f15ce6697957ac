// Who is signed in. Sessions are kept only in memory, so a restart ends them all.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "console/http/exchange.h"
#include "store/console/accounts.h"

namespace riddle::web {

/// What an action has to say, on the next page.
struct Notice {
  std::string text;
  bool is_error = false;
  /// The change that it offers to undo, or 0.
  std::int64_t change = 0;
};

struct Session {
  /// The cookie's value, and the one that each form must carry.
  std::string id;
  std::string form_token;
  /// As it was at the sign-in.
  Account account;
};

/// Safe to share between threads.
class Sessions {
 public:
  using Minutes = std::chrono::duration<double, std::ratio<60>>;

  /// An account has up to 20; the one that has been idle longest makes room.
  Session begin(const Account& account);
  /// The one that the request's cookie names. This counts as its use.
  std::optional<Session> resume(const Request& request, Minutes max_idle);
  /// The same, but quick to tell, and without regard to its age.
  bool knows(const Request& request);
  void end(const Session& session);

  void add_notice(const Session& session, Notice notice);
  std::vector<Notice> take_notices(const Session& session);

 private:
  using Clock = std::chrono::system_clock;

  struct Entry {
    Session session;
    Clock::time_point begun = Clock::now();
    Clock::time_point used = begun;
    std::vector<Notice> notices;
  };

  std::mutex mutex_;
  /// By the checksum of the id, so that the time of a look-up tells nothing of ids.
  std::map<std::string, Entry> entries_;
};

/// For `Set-Cookie`. An empty `id` removes the cookie.
std::string session_cookie(const Request& request, const std::string& id);

}  // namespace riddle::web
