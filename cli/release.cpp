#include "store/journal/release.h"

#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "store/journal/search.h"
#include "store/marks/marks.h"

namespace riddle {
namespace {

class ReleaseCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.text({"--id", "ID", "The journal's id, a queue id or a Message-ID", true}, id_);
    arguments.list({"--to", "ADDRESS", "Only to this recipient; may be repeated"},
                   request_.recipients);
    arguments.flag("--no-mark", "Do not mark it as ham", leaves_unmarked_);
    arguments.flag("--force", "Send it although an earlier release has, or may have",
                   request_.is_forced);
    arguments.flag("--json", "Print the result as JSON", json_);
    arguments.examples(
        "  riddle why --held --to alice\n"
        "  riddle release --id 65b8e1f0c2d4a\n\n"
        "The exit code is 1 if nothing was sent, also if it had been released before.");
  }

  int run() override {
    const Settings settings = load_settings(config_.path());
    borrow_owners_rights(settings.state, settings.process.user);
    Database database = open_journal(settings);
    const JournalEntry entry = entry_meant(database, id_);
    request_.id = entry.id;
    const std::vector<std::string> sent = release(database, settings, request_);
    const bool is_marked =
        !leaves_unmarked_ && takes_marks(settings) && mark_as_ham(database, settings, entry);
    print(json_ ? json_line({{"id", id_text(entry.id)}, {"released", sent}, {"marked", is_marked}})
                : fmt::format("Released {} to {}{}.\n", id_text(entry.id),
                              printable(join(sent, ", ")),
                              is_marked ? ", and marked it as ham" : ""));
    return kSuccess;
  }

 private:
  // The release itself has gone well.
  static bool mark_as_ham(Database& database, const Settings& settings, const JournalEntry& entry) {
    try {
      add_to_spool(settings, kHam,
                   read_as_delivered(database, JournalPaths(settings), entry, kHam));
      return true;
    } catch (const Error& error) {
      tell(fmt::format("warning: it is not marked as ham: {}", error.what()));
      return false;
    }
  }

  ConfigOption config_;
  std::string id_;
  ReleaseRequest request_;
  bool leaves_unmarked_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_release() { return std::make_unique<ReleaseCommand>(); }

}  // namespace riddle
