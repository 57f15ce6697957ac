// What the log and the metrics are told about a message.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "daemon/decide/dns_results.h"
#include "daemon/decide/loaded_config.h"
#include "mail/fields/envelope.h"
#include "rules/verdict.h"

namespace riddle {

/// What kept a message from its verdict, or from its action.
struct Trouble {
  enum class Kind : std::uint8_t { limit, error, stopping, hold, dns };

  Kind kind;
  std::string text;
};

/// How a message, or one of its recipients, ended. It lasts only for the call that reports it.
struct Outcome {
  std::string_view queue_id;
  const Envelope& envelope;
  /// Set if this speaks of one recipient, who was refused or dealt with alone.
  std::string_view recipient;
  const Policy& policy;
  /// Those that a recipient so far might have taken if a regex had not reached a limit.
  const std::set<std::string_view>& undecided_policies;
  /// Whether the recipient got a 452, so as to come again without those of another policy.
  bool is_split_off = false;
  /// Null if trouble came first, and for such a recipient.
  const Verdict* verdict;
  /// Whether another outcome of the message has the same verdict, and counts its rules.
  bool repeats_verdict = false;
  const std::optional<Trouble>& trouble;
  /// In a dry run, the action that would have been taken.
  Action action;
  /// The action if there had been no other recipient.
  Action action_alone;
  bool dry_run;
  /// The stage at which the verdict was fixed.
  Stage stage;
  const LoadedConfig& config;
  /// The time spent on the message, without the waits for the MTA and for DNS.
  std::chrono::nanoseconds busy;
  /// Null if DNS was not asked.
  const DnsResults* dns = nullptr;
  std::chrono::nanoseconds waited_for_dns{};
};

}  // namespace riddle
