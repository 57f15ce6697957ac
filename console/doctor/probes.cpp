#include "console/doctor/probes.h"

#include <unistd.h>

#include <algorithm>

#include "base/child_process.h"
#include "base/error.h"
#include "base/strings.h"

namespace riddle {

std::optional<std::string> output_of(const std::vector<std::string>& command) {
  const std::optional<ProgramResult> result = run_program(command);
  if (!result) return std::nullopt;
  if (result->exit_code != 0) fail("`{}` failed: {}", join(command, " "), trim(result->errors));
  return result->output;
}

std::optional<std::string> first_denied(const User& user, const std::string& folder,
                                        const std::vector<std::string>& paths, int mode) {
  if (::geteuid() != 0 && ::geteuid() != user.id) return std::nullopt;
  const auto find = [&] {
    const bool is_in = ::chdir(folder.c_str()) == 0;
    become(user);
    const auto denied = std::ranges::find_if(paths, [&](const std::string& path) {
      return !is_in || ::access(path.c_str(), mode) != 0;
    });
    return denied == paths.end() ? "" : *denied;
  };
  return run_in_child(find, std::chrono::minutes(1));
}

}  // namespace riddle
