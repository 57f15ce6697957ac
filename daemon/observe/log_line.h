// The text of log entries. Whatever the mail held, each is one line.
#pragma once

#include <string>
#include <string_view>

#include "daemon/decide/outcome.h"

namespace riddle {

/// `key=value` pairs, or the members of a JSON object without its braces.
std::string to_log_line(const Outcome& outcome, LogFormat format);
std::string to_log_line(std::string_view note, LogFormat format);

}  // namespace riddle
