#include "base/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/interruption.h"

namespace riddle {
namespace {

[[noreturn]] void be_the_child(const std::function<std::string()>& work, std::chrono::seconds limit,
                               int output) noexcept {
  // A connection that the parent closes must not stay open in here.
  ::dup2(output, STDOUT_FILENO);
  ::closefrom(STDERR_FILENO + 1);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const auto seconds = static_cast<rlim_t>(limit.count());
  const rlimit cpu{seconds, seconds};
  ::setrlimit(RLIMIT_CPU, &cpu);
  try {
    write_all(STDOUT_FILENO, work(), "a pipe");
  } catch (const std::exception&) {
    ::_exit(1);
  }
  ::_exit(0);
}

std::string read_while_interruptible(int input) {
  std::string all;
  std::string block(1 << 16, '\0');
  while (true) {
    Interruptible::check();
    pollfd waiting{input, POLLIN};
    if (::poll(&waiting, 1, static_cast<int>(Interruptible::kInterval.count())) <= 0) continue;
    const std::size_t count = read_some(input, block.data(), block.size(), "a pipe");
    if (count == 0) return all;
    all.append(block, 0, count);
  }
}

bool ends_well(pid_t child) {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  return status == 0;
}

}  // namespace

std::optional<std::string> run_in_child(const std::function<std::string()>& work,
                                        std::chrono::seconds limit) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("", "cannot start a process");
  const Descriptor input(ends[0]);
  std::optional<Descriptor> output(ends[1]);
  const pid_t child = ::fork();
  if (child < 0) fail_errno("", "cannot start a process");
  if (child == 0) be_the_child(work, limit, output->get());
  output.reset();
  try {
    std::string result = read_while_interruptible(input.get());
    return ends_well(child) ? std::optional(std::move(result)) : std::nullopt;
  } catch (...) {
    ::kill(child, SIGKILL);
    ends_well(child);
    throw;
  }
}

}  // namespace riddle
