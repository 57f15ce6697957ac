#include "base/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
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

std::optional<ProgramResult> run_program(std::vector<std::string> command, std::string_view input) {
  const std::optional<std::string> program = find_program(command.front());
  if (!program) return std::nullopt;
  const std::array streams{memory_file(input), memory_file({}), memory_file({})};
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  ::posix_spawn_file_actions_t actions{};
  ::posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < std::ssize(streams); ++number)
    ::posix_spawn_file_actions_adddup2(&actions, streams[number].get(), number);
  ::posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_RESETIDS);
  pid_t child = 0;
  const int error =
      ::posix_spawn(&child, program->c_str(), &actions, &attributes, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_system(command.front(), "cannot run it", {error, std::generic_category()});

  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  const auto written_to = [&](int number) {
    std::string text(kMaxProgramOutput, '\0');
    text.resize(std::max<ssize_t>(0, ::pread(streams[number].get(), text.data(), text.size(), 0)));
    return text;
  };
  return ProgramResult{WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt,
                       written_to(STDOUT_FILENO), written_to(STDERR_FILENO)};
}

}  // namespace riddle
