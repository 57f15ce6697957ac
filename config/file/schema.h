// JSON Schemas for editors, made from the tables that the loaders use.
#pragma once

#include <string>

namespace riddle {

std::string rules_schema();
std::string settings_schema();

}  // namespace riddle
