// The one list of settings. Reading, the schema, the manual's tables and the notice that a change
// needs a restart all follow from it.
#pragma once

#include "config/file/setting.h"
#include "config/settings.h"

namespace riddle {

/// The rows point into `settings`.
SettingTable setting_table(Settings& settings);

/// `action` and its arguments, which rules have too. `read_action_setting` reads them.
SettingTable action_table();

}  // namespace riddle
