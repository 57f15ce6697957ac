// The settings that shape the daemon's process, and so change only with a restart.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/net/socket_address.h"

namespace riddle {

enum class EngineKind : std::uint8_t { asio, libmilter };
constexpr auto kEngineNames = std::to_array<std::string_view>({"asio", "libmilter"});

enum class LogTarget : std::uint8_t { standard_error, journal, syslog };
constexpr auto kLogTargetNames = std::to_array<std::string_view>({"stderr", "journal", "syslog"});

enum class LogFormat : std::uint8_t { text, json };
constexpr auto kLogFormatNames = std::to_array<std::string_view>({"text", "json"});

struct LogSettings {
  LogTarget to = LogTarget::standard_error;
  LogFormat format = LogFormat::text;
};

struct ProcessSettings {
  SocketAddress listen;
  SocketAccess socket;
  /// Empty to stay the user that started the daemon.
  std::string user;
  EngineKind engine = EngineKind::asio;
  std::optional<SocketAddress> http;
  LogSettings log;
  /// Zero for one to each core.
  std::size_t threads = 0;
};

}  // namespace riddle
