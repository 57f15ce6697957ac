// Long work, which the console leaves to riddle's own commands. Each runs as a process of its own
// at the lowest priority, so it can be stopped, and gives its memory back.
#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/child_process.h"
#include "console/http/form.h"

namespace riddle::web {

struct JobState {
  /// Its line of JSON; null if it printed none.
  nlohmann::ordered_json json() const;
  /// What it has written to stderr, by the line.
  std::vector<std::string> remarks() const;

  std::string command;
  std::string author;
  /// What its page needs to know.
  Form context;
  std::string id;
  std::time_t started = 0;
  bool is_running = true;
  ProgramResult result;
};

struct JobOrder {
  /// With its `command`, `author` and `context`.
  JobState state;
  std::vector<std::string> arguments;
  std::string input;
  std::chrono::seconds limit;
  /// It may throw Error.
  std::function<void(const JobState&)> on_end;
};

/// Safe to share between threads. It remembers the last 10 runs of each command.
class Jobs {
 public:
  explicit Jobs(std::string settings_path) : settings_path_(std::move(settings_path)) {}

  /// Returns its id. Throws Error if that command is running already.
  std::string start(JobOrder order);
  /// Throws Error with its remarks unless it succeeds.
  void run(const std::string& command, const std::vector<std::string>& arguments) const;

  /// Notes which have ended, and stops those that are past their limit.
  void poll();
  std::optional<JobState> find(const std::string& id);
  std::optional<JobState> latest(const std::string& command, bool only_ended = false);

 private:
  struct Entry {
    JobOrder order;
    std::unique_ptr<RunningProgram> program;
  };

  std::unique_ptr<RunningProgram> spawn(const std::string& command,
                                        std::vector<std::string> arguments,
                                        std::string_view input) const;
  std::optional<JobState> newest(const std::function<bool(const JobState&)>& is_meant);

  std::string settings_path_;
  std::mutex mutex_;
  /// The newest first.
  std::list<Entry> entries_;
};

}  // namespace riddle::web
