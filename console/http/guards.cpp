#include "console/http/guards.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/net/network.h"
#include "base/strings.h"

namespace riddle::web {
namespace {

constexpr std::chrono::minutes kSignInWindow{15};

// A name may have been given as a whole address.
std::string bare_host(std::string_view host) {
  if (const std::size_t scheme = host.find("://"); scheme != std::string_view::npos)
    host.remove_prefix(scheme + 3);
  if (host.starts_with('[')) return lower(host.substr(1, host.find(']') - 1));
  return lower(parse_network(host) ? host : host.substr(0, host.find_first_of(":/")));
}

bool is_loopback(std::string_view ip) {
  const std::optional<Network> address = parse_network(ip);
  return address && (parse_network("127.0.0.0/8")->includes(*address) ||
                     parse_network("::1")->includes(*address));
}

// Each key with its limit. One IPv6 customer has a whole /64.
std::array<std::pair<std::uint64_t, unsigned>, 3> limits_on(const std::string& client,
                                                            std::string_view name) {
  const std::optional<Network> address = parse_network(client);
  const std::uint64_t place = hash_of(
      "from " + (address && !address->is_ipv4() ? to_string(address->widened(64)) : client));
  const std::uint64_t person = hash_of("as " + lower(trim(name)));
  return {{{hash_of(place, person), 5}, {place, 20}, {person, 50}}};
}

}  // namespace

bool is_own_host(const Request& request, const ConsoleSettings& settings) {
  const std::string host = bare_host(request.header("host"));
  return !host.empty() &&
         (host == "localhost" || is_loopback(host) || host == bare_host(settings.listen.host) ||
          std::ranges::count(settings.hosts, host, bare_host) != 0);
}

bool is_from_another_site(const Request& request) {
  const std::string_view site = request.header("sec-fetch-site");
  if (!site.empty()) return site != "same-origin" && site != "none";
  const std::string origin = lower(request.header("origin"));
  const std::string host = lower(request.header("host"));
  return !origin.empty() && origin != "http://" + host && origin != "https://" + host;
}

std::string client_of(const Request& request) {
  const std::string_view chain = request.header("x-forwarded-for");
  const std::string_view last = trim(chain.substr(chain.rfind(',') + 1));
  const bool is_local = request.client_ip.empty() || is_loopback(request.client_ip);
  return is_local && parse_network(last) ? std::string(last) : request.client_ip;
}

void add_security_headers(Response& response) {
  response.headers.insert(
      {{"Content-Security-Policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
       {"Cache-Control", "no-store"},
       {"Cross-Origin-Opener-Policy", "same-origin"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"X-Frame-Options", "DENY"}});
}

void SignInLimit::begin_attempt(const std::string& client, std::string_view name) {
  const auto now = std::chrono::steady_clock::now();
  const auto limits = limits_on(client, name);
  const std::scoped_lock lock(mutex_);
  std::erase_if(counts_, [&](const auto& one) { return one.second.until <= now; });
  for (const auto& [key, limit] : limits) {
    const auto found = counts_.find(key);
    if (found == counts_.end() || found->second.attempts < limit) continue;
    const auto wait = std::chrono::ceil<std::chrono::minutes>(found->second.until - now);
    throw HttpError(429, fmt::format("There were too many wrong passwords. Try again in {}.",
                                     count_of(wait.count(), "minute")));
  }
  for (const auto& [key, limit] : limits)
    ++counts_.try_emplace(key, Count{now + kSignInWindow}).first->second.attempts;
}

void SignInLimit::forgive(const std::string& client, std::string_view name) {
  const auto limits = limits_on(client, name);
  const std::scoped_lock lock(mutex_);
  counts_.erase(limits.front().first);
  for (const auto& [key, limit] : limits) {
    if (const auto found = counts_.find(key); found != counts_.end() && found->second.attempts > 0)
      --found->second.attempts;
  }
}

}  // namespace riddle::web
