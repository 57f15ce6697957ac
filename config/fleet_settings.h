// The `fleet` section.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace riddle {

class YamlReader;
struct YamlNode;

constexpr auto kFleetKeys = std::to_array<std::string_view>(
    {"redis", "user", "password_file", "ca_file", "cert_file", "key_file", "node"});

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

std::optional<FleetSettings> read_fleet_settings(const YamlReader& reader, const YamlNode* node);

}  // namespace riddle
