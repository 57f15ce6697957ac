// Handing rules to the fleet, for the commands that change them.
#pragma once

#include <string>

#include "store/fleet/publish.h"

namespace riddle {

/// Fails unless the settings at `path` have a fleet.
const FleetSettings& require_fleet(const Settings& settings, const std::string& path);

std::string published_text(const PublishResult& published);

/// Publishes, if there is a fleet, and tells how it went. Returns the exit code.
int publish_change(const StateLock& lock, const Settings& settings);

/// If not, says why: the daemon loads all of its rule files or none.
bool daemon_can_load(const Settings& settings);

}  // namespace riddle
