#include "console/site/jobs.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/strings.h"
#include "store/console/secrets.h"

namespace riddle::web {
namespace {

constexpr std::size_t kRunsRemembered = 10;

}  // namespace

nlohmann::ordered_json JobState::json() const {
  auto parsed = nlohmann::ordered_json::parse(result.output, nullptr, false);
  return parsed.is_object() ? parsed : nullptr;
}

std::vector<std::string> JobState::remarks() const {
  const std::vector<std::string_view> lines = words_between(result.errors, "\n");
  return {lines.begin(), lines.end()};
}

// This path leads to the running program even after an upgrade has replaced its file.
std::unique_ptr<RunningProgram> Jobs::spawn(const std::string& command,
                                            std::vector<std::string> arguments,
                                            std::string_view input) const {
  arguments.insert(arguments.begin(), {"riddle", command, "--config", settings_path_});
  return std::make_unique<RunningProgram>("/proc/self/exe", std::move(arguments), input);
}

std::string Jobs::start(JobOrder order) {
  poll();
  JobState& state = order.state;
  const std::scoped_lock lock(mutex_);
  std::size_t runs = 0;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const JobState& other = entry->order.state;
    if (other.command == state.command && other.is_running) {
      fail("`riddle {}` is running already, for {}; try again when it has ended", state.command,
           other.author);
    }
    const bool is_old = other.command == state.command && ++runs >= kRunsRemembered;
    entry = is_old ? entries_.erase(entry) : std::next(entry);
  }
  state.id = random_token().substr(0, 12);
  state.started = std::time(nullptr);
  auto program = spawn(state.command, order.arguments, std::exchange(order.input, {}));
  program->lower_priority();
  return entries_.emplace_front(Entry{std::move(order), std::move(program)}).order.state.id;
}

void Jobs::run(const std::string& command, const std::vector<std::string>& arguments) const {
  const auto program = spawn(command, arguments, "");
  program->wait();
  if (const ProgramResult result = program->result(); result.exit_code != 0)
    fail("{}", join(words_between(result.errors, "\n"), " "));
}

void Jobs::poll() {
  const std::scoped_lock lock(mutex_);
  for (auto& [order, program] : entries_) {
    if (!program) continue;
    JobState& state = order.state;
    const bool is_late = std::time(nullptr) - state.started > order.limit.count();
    if (is_late) program->kill();
    state.is_running = !program->has_ended();
    state.result = program->result();
    if (state.is_running) continue;
    program.reset();
    if (!state.result.exit_code) {
      state.result.errors += is_late ? fmt::format("\nIt was stopped at its limit of {}.",
                                                   rough_duration(order.limit.count()))
                                     : "\nIt was killed, perhaps for lack of memory.";
    }
    try {
      if (order.on_end) order.on_end(state);
    } catch (const Error& error) {
      state.result.errors += fmt::format("\n{}", error.what());
    }
  }
}

std::optional<JobState> Jobs::newest(const std::function<bool(const JobState&)>& is_meant) {
  poll();
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (is_meant(entry.order.state)) return entry.order.state;
  }
  return std::nullopt;
}

std::optional<JobState> Jobs::find(const std::string& id) {
  return newest([&](const JobState& job) { return job.id == id; });
}

std::optional<JobState> Jobs::latest(const std::string& command, bool only_ended) {
  return newest([&](const JobState& job) {
    return job.command == command && !(only_ended && job.is_running);
  });
}

}  // namespace riddle::web
