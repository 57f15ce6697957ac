// A node's part: bringing its learned file in step with Redis.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>

#include "config/settings.h"
#include "store/fleet/fleet_store.h"

namespace riddle {

struct FleetProblem {
  enum class Kind : std::uint8_t { unreachable, empty, outdated, refused };

  Kind kind;
  std::string text;

  bool operator==(const FleetProblem&) const = default;
};

constexpr auto kFleetProblemNames =
    std::to_array<std::string_view>({"unreachable", "empty", "outdated", "refused"});

struct FleetStatus {
  /// The number of the rules in use; 0 if they are not the fleet's.
  std::uint64_t publication = 0;
  std::time_t last_contact = 0;
  std::optional<FleetProblem> problem;
};

/// Whatever goes wrong, the learned file stays whole and as it was.
class Follower {
 public:
  struct PollResult {
    std::optional<Publication> installed;
    std::optional<FleetProblem> problem;
  };

  /// Takes what Redis holds, if that is new and good. `last` is from `read_last_publication`.
  /// Throws RedisError.
  PollResult poll(FleetStore& store, const Settings& settings, const Publication& last);

 private:
  using Clock = std::chrono::steady_clock;

  PollResult follow(FleetStore& store, const Settings& settings, const Publication& last);
  PollResult fetch(FleetStore& store, const Settings& settings, const Publication& offered);

  /// The rules of a refused publication are not fetched at every poll.
  Publication refused_;
  std::string refusal_;
  Clock::time_point try_again_at_;
};

}  // namespace riddle
