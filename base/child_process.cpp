#include "base/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"
#include "base/interruption.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxProgramOutput = 1 << 20;

[[noreturn]] void be_the_child(const std::function<std::string()>& work, std::chrono::seconds limit,
                               int output) noexcept {
  // A connection that the parent closes must not stay open in here.
  ::dup2(output, STDOUT_FILENO);
  ::closefrom(STDERR_FILENO + 1);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const auto seconds = static_cast<rlim_t>(limit.count());
  const rlimit cpu{seconds, seconds};
  ::setrlimit(RLIMIT_CPU, &cpu);
  // If memory runs out, the kernel is to end this process, and not its parent.
  std::ignore = ::write(Descriptor(::open("/proc/self/oom_score_adj", O_WRONLY)).get(), "1000", 4);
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

std::optional<std::string> find_program(const std::string& name) {
  const auto can_run = [](const std::string& path) { return ::access(path.c_str(), X_OK) == 0; };
  if (contains(name, "/")) return is_missing(name) ? std::nullopt : std::optional(name);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
  const char* set = std::getenv("PATH");
  const std::string folders = fmt::format("{}:/usr/sbin", set == nullptr ? "/usr/bin" : set);
  for (const std::string_view folder : split(folders, ':')) {
    if (std::string path = fmt::format("{}/{}", folder, name); can_run(path)) return path;
  }
  return std::nullopt;
}

RunningProgram::RunningProgram(const std::string& path, std::vector<std::string> command,
                               std::string_view input)
    : streams_{memory_file(input), memory_file({}), memory_file({})} {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  ::posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < std::ssize(streams_); ++number)
    ::posix_spawn_file_actions_adddup2(&actions, streams_[number].get(), number);
  // Asio's sockets would stay open in it.
  ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  ::posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_RESETIDS);
  const int error =
      ::posix_spawn(&child_, path.c_str(), &actions, &attributes, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_system(command.front(), "cannot run it", {error, std::generic_category()});
}

bool RunningProgram::reap(bool waits) {
  int status = 0;
  if (!status_ && TEMP_FAILURE_RETRY(::waitpid(child_, &status, waits ? 0 : WNOHANG)) != 0)
    status_ = status;
  return status_.has_value();
}

void RunningProgram::kill() {
  if (!status_) ::kill(child_, SIGKILL);
  wait();
}

void RunningProgram::lower_priority() const { ::setpriority(PRIO_PROCESS, child_, 19); }

ProgramResult RunningProgram::result() const {
  const auto written_to = [&](int number) {
    struct stat about{};
    ::fstat(streams_[number].get(), &about);
    std::string text(std::min<std::size_t>(about.st_size, kMaxProgramOutput), '\0');
    text.resize(std::max<ssize_t>(0, ::pread(streams_[number].get(), text.data(), text.size(), 0)));
    return text;
  };
  const int status = status_.value_or(-1);
  return {WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt,
          written_to(STDOUT_FILENO), written_to(STDERR_FILENO)};
}

std::optional<ProgramResult> run_program(std::vector<std::string> command, std::string_view input) {
  const std::optional<std::string> path = find_program(command.front());
  if (!path) return std::nullopt;
  RunningProgram program(*path, std::move(command), input);
  program.wait();
  return program.result();
}

}  // namespace riddle
