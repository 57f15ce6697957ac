#include "console/doctor/probes.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <functional>

#include "base/error.h"
#include "base/files.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr int kNoSuchProgram = 127;

// `body` gives the child's exit code.
pid_t start_child(const std::function<int()>& body) {
  const pid_t child = ::fork();
  if (child < 0) fail_errno("fork", "cannot start a process");
  if (child > 0) return child;
  try {
    ::_exit(body());
  } catch (const Error&) {
    ::_exit(1);
  }
}

int exit_code_of(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace

std::optional<std::string> output_of(std::vector<std::string> command) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("pipe", "cannot start a process");
  const Descriptor reading(ends[0]);
  Descriptor writing(ends[1]);
  const pid_t child = start_child([&] {
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    ::dup2(writing.get(), STDOUT_FILENO);
    ::execvp(words.front(), words.data());
    ::execv(("/usr/sbin/" + command.front()).c_str(), words.data());
    return kNoSuchProgram;
  });
  ::close(writing.release());
  std::string output = read_all(reading.get(), command.front(), 1);
  const int code = exit_code_of(child);
  if (code == kNoSuchProgram) return std::nullopt;
  if (code != 0) fail("`{}` failed", join(command, " "));
  return output;
}

std::optional<bool> may_access(const User& user, const std::string& folder, const std::string& path,
                               int mode) {
  if (::geteuid() != 0 && ::geteuid() != user.id) return std::nullopt;
  return exit_code_of(start_child([&] {
           if (::chdir(folder.c_str()) != 0) return 1;
           become(user);
           return ::access(path.c_str(), mode) == 0 ? 0 : 1;
         })) == 0;
}

}  // namespace riddle
