#include "daemon/systemd.h"

#include <sys/socket.h>
#include <systemd/sd-daemon.h>

#include <cstdlib>

#include "base/error.h"
#include "base/strings.h"

namespace riddle {

PassedSockets take_passed_sockets() {
  char** raw_names = nullptr;
  const int count = sd_listen_fds_with_names(1, &raw_names);
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) {
    names.emplace_back(raw_names[i]);
    std::free(raw_names[i]);
  }
  std::free(static_cast<void*>(raw_names));

  PassedSockets sockets;
  int number = SD_LISTEN_FDS_START;
  for (const std::string& name : names) {
    std::optional<Descriptor>& socket = name == "http" ? sockets.http : sockets.milter;
    if (socket || sd_is_socket(number, AF_UNSPEC, SOCK_STREAM, 1) <= 0) {
      fail("the socket unit must have one ListenStream for the milter, and Accept=no");
    }
    socket.emplace(number++);
  }
  return sockets;
}

void notify_ready(std::string_view status) {
  sd_notify(0, fmt::format("READY=1\nSTATUS={}", printable(status)).c_str());
}

void notify_reloading() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  const auto microseconds = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
  sd_notify(0, fmt::format("RELOADING=1\nMONOTONIC_USEC={}", microseconds).c_str());
}

void notify_stopping() { sd_notify(0, "STOPPING=1"); }

void notify_alive() { sd_notify(0, "WATCHDOG=1"); }

std::optional<std::chrono::microseconds> watchdog_period() {
  std::uint64_t microseconds = 0;
  if (sd_watchdog_enabled(0, &microseconds) <= 0) return std::nullopt;
  return std::chrono::microseconds(microseconds);
}

}  // namespace riddle
