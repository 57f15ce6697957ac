// Whether Postfix passes all mail to riddle, by main.cf and by each service of master.cf.
#pragma once

#include <string>

#include "console/doctor/checks.h"

namespace riddle {

/// `folder` is empty for the machine's own. False if there is no Postfix.
bool check_postfix(const Settings& settings, const std::string& folder, const CheckReport& report);

}  // namespace riddle
