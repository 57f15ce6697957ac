#include "console/doctor/probes.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/child_process.h"
#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr int kNoSuchProgram = 127;

}  // namespace

std::optional<std::string> output_of(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("pipe", "cannot start a process");
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) fail_errno("fork", "cannot start a process");
  if (child == 0) {
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    ::dup2(writing.get(), STDOUT_FILENO);
    ::execvp(words.front(), words.data());
    ::execv(("/usr/sbin/" + command.front()).c_str(), words.data());
    ::_exit(kNoSuchProgram);
  }
  ::close(writing.release());
  std::string output = read_all(reading.get(), command.front(), 1);
  int status = 0;
  ::waitpid(child, &status, 0);
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  if (code == kNoSuchProgram) return std::nullopt;
  if (code != 0) fail("`{}` failed", join(command, " "));
  return output;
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
