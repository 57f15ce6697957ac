// Runs a library call that cannot be stopped, in a process that can.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

namespace riddle {

/// What `work` returns in a copy of this process; nothing if it needed more CPU time than `limit`,
/// or died. It may take no lock that another thread could hold. Throws Error and Interrupted.
std::optional<std::string> run_in_child(const std::function<std::string()>& work,
                                        std::chrono::seconds limit);

}  // namespace riddle
