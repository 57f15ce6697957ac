#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "cli/output/publishing.h"
#include "rules/file/rule_loader.h"
#include "store/generations/history.h"

namespace riddle {
namespace {

class Rollback : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.count({"GENERATION", "N", "Its number; else the one that the running rules replaced"},
                    1, SIZE_MAX, wanted_);
    arguments.count({"--to,--generation", "N", "The same as GENERATION"}, 1, SIZE_MAX, wanted_);
    arguments.flag("--empty", "Go back to no learned rules, as before the first retraining",
                   empty_);
    arguments.flag("--lift", "Restore nothing, and let retraining replace the rules again", lift_);
    arguments.flag("--json", "Print the restored generation as JSON", json_);
    arguments.examples(
        "  riddle rollback --config riddle.yaml\n"
        "  riddle rollback --config riddle.yaml 7    # see `riddle history`\n"
        "  riddle rollback --config riddle.yaml --lift\n\n"
        "A rollback holds until it is lifted. The exit code is 1 if the daemon cannot load the "
        "rules.");
  }

  int run() override {
    if (std::ranges::count(std::array{wanted_ != 0, empty_, lift_}, true) > 1)
      throw UsageError("give only one of a generation, --empty and --lift");
    const Settings settings = config_.settings_with_learned_file();
    const std::string& output = settings.retrain.output;
    act_as_owner(settings.state, settings.process.user);
    const StateLock lock(settings.state);
    History history(settings.state, output);
    for (const std::string& warning : history.warnings()) tell("warning: " + warning);
    if (lift_) return lift(history, lock);
    history.adopt_current(lock);
    const Generation& target = empty_ ? history.empty_generation(lock) : find_target(history);
    try {
      parse_rules(history.text_of(target), output);
    } catch (const Error& error) {
      tell(error.what());
      fail("generation {} cannot be loaded; name another", target.number);
    }
    // First, so that a crash in between cannot leave a rollback that the next night undoes.
    history.hold_at(lock, target);
    history.restore(lock, target);
    print(json_ ? json_line(to_record(target))
                : fmt::format("Restored generation {}, of {}, to {}.\n", target.number,
                              local_time(target.created), printable(output)));
    tell(fmt::format("This holds until it is lifted: {}.", kWayToLiftHold));
    const int status = publish_change(lock, settings);
    return daemon_can_load(settings) ? status : kFailure;
  }

 private:
  int lift(History& history, const StateLock& lock) const {
    const bool was_held = history.hold().has_value();
    history.lift_hold(lock);
    const char* text =
        was_held ? "The next retraining may replace the rules.\n" : "No rollback holds.\n";
    print(json_ ? json_line({{"lifted", was_held}}) : text);
    return kSuccess;
  }

  const Generation& find_target(const History& history) const {
    if (history.generations().empty()) fail("there are no generations yet");
    const Generation* current = history.current();
    if (wanted_ == 0 && current == nullptr) return history.generations().back();
    const std::size_t number = wanted_ == 0 ? current->replaced : wanted_;
    if (number == 0) {
      fail("there is no generation before {}, the one in use; --empty leaves no learned rules",
           current->number);
    }
    const Generation* found = history.find(number);
    if (found == nullptr)
      fail("generation {} is not kept; `riddle history` lists those that are", number);
    return *found;
  }

  ConfigOption config_;
  std::size_t wanted_ = 0;
  bool empty_ = false;
  bool lift_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_rollback() { return std::make_unique<Rollback>(); }

}  // namespace riddle
