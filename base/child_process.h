// Other processes: a program, or a library call that cannot be stopped in any other way.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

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

/// It runs as the process's real user, and gets all of its input even if this process is killed.
class RunningProgram {
 public:
  /// Throws Error.
  RunningProgram(const std::string& path, std::vector<std::string> command, std::string_view input);
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  ~RunningProgram() { kill(); }

  bool has_ended() { return reap(false); }
  void wait() { reap(true); }
  void kill();
  /// So that it does not slow mail down.
  void lower_priority() const;
  /// So far.
  ProgramResult result() const;

 private:
  bool reap(bool waits);

  std::array<Descriptor, 3> streams_;
  pid_t child_ = 0;
  std::optional<int> status_;
};

/// Waits for its end. Nothing if there is no such program. Throws Error, but only if it has not
/// started.
std::optional<ProgramResult> run_program(std::vector<std::string> command,
                                         std::string_view input = {});

}  // namespace riddle
