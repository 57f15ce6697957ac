// The web console: a process of its own, which mail never waits for.
#pragma once

#include <functional>

#include "config/settings.h"

namespace riddle {

/// Serves until SIGINT or SIGTERM. `ready` is given its address. Throws Error.
void serve_console(const Settings& settings,
                   const std::function<void(const SocketAddress&)>& ready);

}  // namespace riddle
