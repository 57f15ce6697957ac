// The types of value that thresholds, policies and sender lists have in the settings.
#pragma once

#include "config/file/setting.h"
#include "config/settings.h"

namespace riddle {

/// `rows` point into `thresholds`, which must be in order.
SettingValue as_thresholds(const Thresholds& thresholds, SettingTable rows);

SettingValue as_policies(Settings& settings, SettingTable (*table_of)(PolicySettings&));
/// A policy's `when`, which `as_policies` reads.
SettingValue as_envelope_conditions();

SettingValue as_block_action(std::optional<Action>& target);
SettingValue as_delimiters(std::string& target);

}  // namespace riddle
