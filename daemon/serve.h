// Puts the daemon together, and runs it.
#pragma once

#include "daemon/reload/reloader.h"

namespace riddle {

/// Runs the daemon until SIGTERM or SIGINT. Throws Error if it cannot start.
void serve(ConfigSource source);

}  // namespace riddle
