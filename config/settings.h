// The settings file, riddle.yaml, as plain values with their defaults.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/yaml/diagnostics.h"
#include "config/console_settings.h"
#include "config/dns_settings.h"
#include "config/fleet_settings.h"
#include "config/journal_settings.h"
#include "config/policy_settings.h"
#include "config/process_settings.h"
#include "config/retrain_settings.h"
#include "mail/options.h"
#include "mail/own_tags.h"
#include "rules/action.h"

namespace riddle {

struct ConnectionLimits {
  std::size_t packet_bytes = 1 << 20;
  std::size_t connections = 10'000;
  /// An MTA is silent while a client uploads, which can take long.
  std::chrono::seconds idle{7200};
  /// How long open messages may take to finish when the daemon stops.
  std::chrono::seconds drain{30};
};

struct Settings {
  /// Empty if there is no settings file.
  std::string path;
  ProcessSettings process;
  /// Paths are resolved against the settings file. With a console, its file is among them.
  std::vector<std::string> rules;
  Thresholds thresholds;
  LabelActions actions;
  std::vector<PolicySettings> policies;
  /// The list files that their conditions name.
  std::vector<std::string> lists_of_policies;
  /// A folder; empty if there are no such lists.
  std::string sender_lists;
  /// Unset if blocked mail is dealt with as any spam is.
  std::optional<Action> on_block;
  bool allow_only_verified = false;
  /// Any one of these characters.
  std::string recipient_delimiter;
  bool split_recipients = true;
  bool dry_run = false;
  Action on_error = Action::accept;
  Action on_limit = Action::reject;
  ParserOptions parser;
  DnsSettings dns;
  ConnectionLimits limits;
  /// The folder for all that is kept; by default that of `retrain.output`.
  std::string state;
  RetrainSettings retrain;
  std::optional<JournalSettings> journal;
  std::optional<FleetSettings> fleet;
  std::optional<ConsoleSettings> console;
};

/// The result may be used only if no error was reported.
Settings load_settings(const std::string& path, Diagnostics& diagnostics);

/// Throws an Error that lists every fault.
Settings load_settings(const std::string& path);

/// Where marks wait unless `retrain.spool` names another folder.
inline std::string usual_spool(const Settings& settings) { return settings.state + "/spool"; }

inline bool has_sender_lists(const Settings& settings) {
  return !settings.sender_lists.empty() || settings.console;
}

/// Whether the learned rules come from a trainer elsewhere.
inline bool is_fleet_node(const Settings& settings) {
  return settings.fleet && settings.retrain.mailboxes.empty();
}

/// Tells settings from rules by their keys. False also for a file that cannot be read.
bool is_settings_file(const std::string& path);

/// The keys that differ, of those that a reload cannot change.
std::vector<std::string_view> changes_needing_restart(Settings running, Settings loaded);

}  // namespace riddle
