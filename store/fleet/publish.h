// The trainer's part: storing its learned file in Redis.
#pragma once

#include "config/settings.h"
#include "store/fleet/publication.h"

namespace riddle {

struct PublishResult {
  Publication publication;
  /// False if Redis had these rules already.
  bool is_new = false;
};

/// Hands the file at `retrain.output` to the fleet, if it loads. Throws Error.
PublishResult publish(const StateLock& lock, const Settings& settings, const FleetSettings& fleet);

}  // namespace riddle
