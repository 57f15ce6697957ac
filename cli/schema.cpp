#include "config/file/schema.h"

#include "base/strings.h"
#include "cli/command.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

class Schema : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.text({"KIND", "KIND", "rules or settings", true}, kind_);
    arguments.examples("  riddle schema rules > rules.schema.json");
  }

  int run() override {
    if (kind_ != "rules" && kind_ != "settings") {
      fail<UsageError>("{} is neither rules nor settings", in_quotes(kind_));
    }
    print(kind_ == "rules" ? rules_schema() : settings_schema());
    return kSuccess;
  }

 private:
  std::string kind_;
};

}  // namespace

std::unique_ptr<Command> make_schema() { return std::make_unique<Schema>(); }

}  // namespace riddle
