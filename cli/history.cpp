#include "store/generations/history.h"

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "store/generations/last_run.h"

namespace riddle {
namespace {

std::vector<std::string> row_of(const Generation& generation, bool in_use) {
  std::vector<std::string> row{in_use ? "*" : "", std::to_string(generation.number),
                               local_time(generation.created), printable(generation.origin)};
  if (generation.learned_from.empty()) return row;
  std::vector<std::string> mail;
  for (const auto& [label, count] : generation.learned_from) {
    mail.push_back(fmt::format("{} {}", count, printable(label)));
  }
  const ErrorCounts& trial = generation.trial;
  row.insert(row.end(), {std::to_string(generation.rules), join(mail, ", "),
                         fmt::format("{} of {}", trial.ham_lost, trial.ham),
                         fmt::format("{} of {}", trial.spam_missed, trial.spam)});
  return row;
}

class HistoryCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.flag("--json", "Print a line of JSON for each generation", json_);
    arguments.examples(
        "  riddle history --config riddle.yaml\n\n"
        "A star marks the generation in use. Ham lost and spam missed are of the newest mail,\n"
        "judged by rules learned without it.");
  }

  int run() override {
    const Settings settings = config_.settings_with_learned_file();
    const History history(settings.state, settings.retrain.output);
    for (const std::string& warning : history.warnings()) tell("warning: " + warning);
    const Generation* current = history.current();
    const std::optional<Hold> hold = history.hold();
    std::vector<std::vector<std::string>> rows{
        {"", "Generation", "Stored", "Origin", "Rules", "Learned from", "Ham lost", "Spam missed"}};
    for (const Generation& generation : history.generations()) {
      rows.push_back(row_of(generation, &generation == current));
      if (!json_) continue;
      Json json = to_record(generation);
      json["in_use"] = &generation == current;
      json["held"] = hold && &generation == current;
      print(json_line(json));
    }
    if (json_) return kSuccess;
    print(history.generations().empty() ? "There are no generations yet.\n"
                                        : table(rows, 0b11010010));
    if (current == nullptr && !is_missing(settings.retrain.output)) {
      print("The file in use was learned or edited elsewhere. It is kept when it is replaced.\n");
    }
    if (hold) print(fmt::format("Held: {}; {}.\n", describe(*hold), kWayToLiftHold));
    if (const auto last = read_last_run(settings.state)) {
      print(fmt::format("Last retraining: {}, {}\n", local_time(last->time),
                        printable(last->result)));
      for (const std::string& reason : last->reasons) print("  " + printable(reason) + "\n");
    }
    return kSuccess;
  }

 private:
  ConfigOption config_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_history() { return std::make_unique<HistoryCommand>(); }

}  // namespace riddle
