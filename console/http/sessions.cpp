#include "console/http/sessions.h"

#include <algorithm>

#include "base/hash.h"
#include "base/strings.h"
#include "store/console/secrets.h"

namespace riddle::web {
namespace {

constexpr std::string_view kCookieStart = "riddle_session=";
constexpr std::chrono::hours kLongestSession{12};
constexpr std::size_t kMaxSessionsOfAccount = 20;
constexpr std::size_t kMaxNotices = 12;

std::string_view session_id_in(const Request& request) {
  for (const std::string_view cookie : words_between(request.header("cookie"), "; ")) {
    if (cookie.starts_with(kCookieStart)) return cookie.substr(kCookieStart.size());
  }
  return {};
}

}  // namespace

Session Sessions::begin(const Account& account) {
  Session session{random_token(), random_token(), account};
  const std::scoped_lock lock(mutex_);
  std::map<Clock::time_point, std::string> own;
  for (const auto& [key, entry] : entries_) {
    if (entry.session.account.name == account.name) own[entry.used] = key;
  }
  if (own.size() >= kMaxSessionsOfAccount) entries_.erase(own.begin()->second);
  entries_[checksum_of(session.id)] = {session};
  return session;
}

std::optional<Session> Sessions::resume(const Request& request, Minutes max_idle) {
  const std::string_view id = session_id_in(request);
  const auto now = Clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& one) {
    return now - one.second.used > max_idle || now - one.second.begun > kLongestSession;
  });
  const auto found = entries_.find(checksum_of(id));
  if (found == entries_.end() || !is_same_secret(found->second.session.id, id)) return std::nullopt;
  found->second.used = now;
  return found->second.session;
}

bool Sessions::knows(const Request& request) {
  const std::scoped_lock lock(mutex_);
  return entries_.contains(checksum_of(session_id_in(request)));
}

void Sessions::end(const Session& session) {
  const std::scoped_lock lock(mutex_);
  entries_.erase(checksum_of(session.id));
}

void Sessions::add_notice(const Session& session, Notice notice) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(checksum_of(session.id));
  if (found != entries_.end() && found->second.notices.size() < kMaxNotices)
    found->second.notices.push_back(std::move(notice));
}

std::vector<Notice> Sessions::take_notices(const Session& session) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(checksum_of(session.id));
  return found == entries_.end() ? std::vector<Notice>() : std::exchange(found->second.notices, {});
}

// Lax, so that a shared link opens signed in. The browser tells whether it came through TLS.
std::string session_cookie(const Request& request, const std::string& id) {
  return fmt::format("{}{}; Path=/; HttpOnly; SameSite=Lax{}{}", kCookieStart, id,
                     request.header("origin").starts_with("https:") ? "; Secure" : "",
                     id.empty() ? "; Max-Age=0" : "");
}

}  // namespace riddle::web
