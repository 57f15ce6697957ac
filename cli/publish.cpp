#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "cli/output/publishing.h"

namespace riddle {
namespace {

class Publish : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.flag("--json", "Print the published generation as JSON", json_);
    arguments.examples(
        "  riddle publish --config riddle.yaml\n\n"
        "It stores the file at retrain.output in the Redis at fleet.redis.");
  }

  int run() override {
    const Settings settings = config_.settings_with_learned_file();
    const FleetSettings& fleet = require_fleet(settings, config_.path());
    act_as_owner(settings.state, settings.process.user);
    const PublishResult published = publish(StateLock(settings.state), settings, fleet);
    Json json = to_record(published.publication);
    json["new"] = published.is_new;
    print(json_ ? json_line(json) : published_text(published) + "\n");
    return kSuccess;
  }

 private:
  ConfigOption config_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_publish() { return std::make_unique<Publish>(); }

}  // namespace riddle
