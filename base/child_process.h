// Other processes: a program, or a library call that cannot be stopped in any other way.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// What `work` returns in a copy of this process; nothing if it needed more CPU time than `limit`,
/// or died. It may take no lock that another thread could hold. Throws Error and Interrupted.
std::optional<std::string> run_in_child(const std::function<std::string()>& work,
                                        std::chrono::seconds limit);

struct ProgramResult {
  /// Unset if a signal ended it.
  std::optional<int> exit_code;
  /// The first megabyte of each.
  std::string output;
  std::string errors;
};

/// Its path. A bare name is looked for on the PATH, and then in /usr/sbin.
std::optional<std::string> find_program(const std::string& name);

/// Runs it as the process's real user. Nothing if there is no such program. It gets all of `input`
/// even if this process is killed. Throws Error, but only if it has not started.
std::optional<ProgramResult> run_program(std::vector<std::string> command,
                                         std::string_view input = {});

}  // namespace riddle
