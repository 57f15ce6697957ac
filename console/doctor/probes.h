// Asking the system. Both start a process, so no other thread may be running.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/accounts.h"

namespace riddle {

/// What a program on the PATH, or else in /usr/sbin, prints. Nothing if there is no such program.
/// Throws Error if it fails.
std::optional<std::string> output_of(std::vector<std::string> command);

/// Whether `user`, standing in `folder`, has the rights `mode` of access(2) on `path`. Only root
/// can tell for another user.
std::optional<bool> may_access(const User& user, const std::string& folder, const std::string& path,
                               int mode);

}  // namespace riddle
