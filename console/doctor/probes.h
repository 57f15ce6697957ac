// Asking the system. Both start a process, so no other thread may be running.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/accounts.h"

namespace riddle {

/// What a program on the PATH, or else in /usr/sbin, prints. Nothing if there is no such program.
/// Throws Error if it fails.
std::optional<std::string> output_of(const std::vector<std::string>& command);

/// The first of `paths` on which `user`, standing in `folder`, lacks the rights `mode` of
/// access(2); empty if there is none. Only root can tell for another user.
std::optional<std::string> first_denied(const User& user, const std::string& folder,
                                        const std::vector<std::string>& paths, int mode);

}  // namespace riddle
