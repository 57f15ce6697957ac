#include "config/fleet_settings.h"

#include "base/error.h"
#include "base/strings.h"

namespace riddle {
namespace {

// HOST[:PORT][/DATABASE]
bool read_host(std::string_view text, RedisAddress& address) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    const auto database = parse_integer<decltype(address.database)>(text.substr(slash + 1));
    if (!database && slash + 1 < text.size()) return false;
    address.database = database.value_or(0);
    text = text.substr(0, slash);
  }
  if (const std::size_t colon = text.rfind(':');
      colon != std::string_view::npos && !text.ends_with(']')) {
    address.port = parse_integer<std::uint16_t>(text.substr(colon + 1)).value_or(0);
    text = text.substr(0, colon);
  }
  const bool in_brackets = text.starts_with('[') && text.ends_with(']');
  address.host = in_brackets ? text.substr(1, text.size() - 2) : text;
  return !address.host.empty() && address.port != 0 && (in_brackets || !contains(text, ":"));
}

}  // namespace

RedisAddress parse_redis_address(std::string_view text) {
  text = trim(text);
  RedisAddress address{.url = std::string(text)};
  const std::string scheme = lower(text.substr(0, text.find(':')));
  std::string_view rest = text.substr(std::min(scheme.size() + 1, text.size()));
  take_prefix(rest, "//");
  const bool is_unix = scheme == "unix" && rest.starts_with('/');
  if (contains(text, "?") || (!is_unix && contains(text, "@"))) {
    fail("the address of Redis may hold no user, password or options; use user and password_file");
  }
  address.tls = scheme == "rediss";
  if (is_unix) {
    address.path = rest;
  } else if ((scheme != "redis" && !address.tls) || !read_host(rest, address)) {
    fail("write the address of Redis as redis://HOST:PORT, rediss://HOST:PORT or unix:/PATH");
  }
  return address;
}

}  // namespace riddle
