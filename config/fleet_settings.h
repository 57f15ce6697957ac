// The `fleet` section of the settings, and the address of its Redis.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace riddle {

struct RedisAddress {
  /// As it was written. It never holds a secret.
  std::string url;
  /// Set for a unix socket.
  std::string path;
  std::string host;
  std::uint16_t port = 6379;
  unsigned database = 0;
  bool tls = false;

  bool operator==(const RedisAddress&) const = default;
};

struct FleetSettings {
  RedisAddress redis;
  std::string user;
  std::string password_file;
  /// Empty for the system's authorities.
  std::string ca_file;
  std::string cert_file;
  std::string key_file;
  /// Empty for the default.
  std::string node;

  bool operator==(const FleetSettings&) const = default;
};

/// Throws Error, which never quotes a password.
RedisAddress parse_redis_address(std::string_view text);

}  // namespace riddle
