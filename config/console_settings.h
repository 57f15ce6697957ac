// The `console` section of the settings, and the files that the console keeps.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/net/socket_address.h"

namespace riddle {

struct ConsoleSettings {
  SocketAddress listen{.port = 8897};
  /// The names under which it may be asked for, besides those of loopback and of `listen`.
  std::vector<std::string> hosts;
  double idle_minutes = 60;
};

constexpr std::string_view kWayToConsole =
    "add \"console: {listen: 127.0.0.1:8897}\" to the settings";

/// Each is missing until the console first writes it.
struct ConsolePaths {
  explicit ConsolePaths(const std::string& state) : folder(state + "/console") {}

  std::string rules() const { return folder + "/rules.yaml"; }
  std::string lists() const { return folder + "/lists"; }
  std::string vetoes() const { return folder + "/vetoes.txt"; }
  std::string database() const { return folder + "/console.db"; }

  std::string folder;
};

}  // namespace riddle
