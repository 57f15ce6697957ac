// Points, one signed number for a message, and the thresholds that act on them.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

namespace riddle {

/// Votes and points are added as whole millionths, so a total does not depend on the order of
/// addition, and 0.1 + 0.2 ties with 0.3.
inline std::int64_t to_millionths(double value) { return std::llround(value * 1e6); }
inline double from_millionths(std::int64_t value) { return static_cast<double>(value) / 1e6; }

/// The points of a vote in which spam neither leads nor trails, and the default threshold.
constexpr double kSpamPoints = 5;
/// Of a rule or a threshold, to either side of 0.
constexpr double kMaxPoints = 1e6;

/// Each holds from its value up.
struct Thresholds {
  double spam = kSpamPoints;
  std::optional<double> quarantine;
  std::optional<double> reject;
  /// In place of `quarantine`.
  std::optional<double> hold;

  bool operator==(const Thresholds&) const = default;
};

/// `spam 5, reject 15`
std::string to_string(const Thresholds& thresholds);

/// The highest threshold that holds.
enum class Reached : std::uint8_t { none, spam, hold, quarantine, reject };

struct Points {
  /// The sum over the point rules that trigger.
  double of_rules = 0;
  /// Set if a vote counts: 5 and spam's lead in it.
  std::optional<double> of_vote;
  /// Whether the vote or the default rule alone says spam.
  bool start_as_spam = false;
  /// Whether the label stands whatever the points, as that of a rule in a list does.
  bool are_overruled = false;

  double total() const;
  /// Whether the message is spam with this threshold.
  bool make_spam(double threshold) const;
  Reached reached(const Thresholds& thresholds) const;
};

}  // namespace riddle
