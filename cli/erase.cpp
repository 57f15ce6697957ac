#include "base/files.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "store/console/changes.h"
#include "store/console/database.h"
#include "store/journal/erasure.h"
#include "store/marks/marks.h"

namespace riddle {
namespace {

class Erase : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.text({"ADDRESS", "ADDRESS", "One whole address", true}, address_);
    config_.declare(arguments);
    arguments.flag("--force", "Also erase mail that is held for somebody else", force_);
    arguments.flag("--json", "Print the result as JSON", json_);
    arguments.examples(
        "  riddle erase alice@example.org\n\n"
        "Each row, copy and mark that names the address goes, for good.\n"
        "The exit code is 1 if some was left because it is held for somebody else.");
  }

  int run() override {
    const Settings settings = load_settings(config_.path());
    if (settings.state.empty())
      fail_at(settings.path, "these settings have no state folder, so nothing is kept");
    const AddressFinder address(address_, settings.recipient_delimiter);
    borrow_owners_rights(settings.state, settings.process.user);
    const std::size_t marks =
        erase_marks(settings, [&](std::string_view message) { return address.is_in(message); });
    Erased erased;
    // A journal that was turned off is still there.
    const JournalPaths paths(settings);
    if (!is_missing(paths.database())) {
      Database database = open_journal(paths);
      erased = erase_from_journal(database, paths, address, force_);
    }
    if (!is_missing(ConsolePaths(settings.state).database())) {
      Database console = open_console_database(settings);
      erase_changes(console, [&](std::string_view text) { return address.is_in(text); });
    }
    std::vector<std::string> spared;
    for (const JournalEntry& entry : erased.spared) spared.push_back(id_text(entry.id));
    for (const EntryId id : erased.without_row) spared.push_back(id_text(id));
    print(json_ ? json_line({{"messages", erased.entries}, {"marks", marks}, {"left", spared}})
                : fmt::format("Erased {} and {}.\n", count_of(erased.entries, "message"),
                              count_of(marks, "mark")));
    for (const JournalEntry& entry : erased.spared)
      tell("Left, since it is held for somebody else: " + describe(entry));
    for (const EntryId id : erased.without_row)
      tell("Left, since it has no row and may be held: " + printable(paths.copy(id)));
    if (!spared.empty()) tell("Release those and run this again, or add --force.");
    return spared.empty() ? kSuccess : kFailure;
  }

 private:
  ConfigOption config_;
  std::string address_;
  bool force_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_erase() { return std::make_unique<Erase>(); }

}  // namespace riddle
