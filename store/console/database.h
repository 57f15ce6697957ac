// The console's own database, with its accounts and its list of changes.
#pragma once

#include "config/settings.h"
#include "store/journal/sqlite.h"

namespace riddle {

/// Makes it if it is missing, and migrates it. Throws Error.
Database open_console_database(const Settings& settings);

}  // namespace riddle
