// Socket activation and notification. Outside systemd there are no sockets and no one is told.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "base/files.h"

namespace riddle {

struct PassedSockets {
  std::optional<Descriptor> milter;
  /// The one with `FileDescriptorName=http`.
  std::optional<Descriptor> http;
};

/// Call before any thread starts. Throws Error for sockets that cannot be served.
PassedSockets take_passed_sockets();

void notify_ready(std::string_view status);
void notify_reloading();
void notify_stopping();
void notify_alive();

/// The time within which systemd wants each `notify_alive`, if it does.
std::optional<std::chrono::microseconds> watchdog_period();

}  // namespace riddle
