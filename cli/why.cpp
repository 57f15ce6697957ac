#include <unistd.h>

#include <algorithm>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/entry_output.h"
#include "cli/output/output.h"
#include "store/journal/search.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

constexpr std::size_t kEntriesAsText = 20;
constexpr std::size_t kEntriesAsJson = 1000;

class Why : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.count(
        {"-n,--limit", "N", "Show at most this many, the newest first (20; as JSON 1000)"}, 1,
        100'000'000, limit_);
    arguments.flag("--all", "Show every rule of a vote", all_rules_);
    arguments.flag("--message", "With --id: print the kept copy, for a file or a pipe",
                   prints_message_);
    arguments.flag("--json", "Print a line of JSON for each", json_);
    arguments.heading("Which mail");
    declare_text(arguments, {"--to", "TEXT", "Part of a recipient's address"}, query_.to);
    declare_text(arguments, {"--from", "TEXT", "Part of From, the envelope sender or the login"},
                 query_.from);
    declare_text(arguments, {"--subject", "TEXT", "Part of the subject"}, query_.subject);
    declare_text(arguments, {"--client", "TEXT", "Part of the client's address or name"},
                 query_.client);
    declare_text(arguments, {"--id", "ID", "The journal's id, a queue id or a Message-ID"},
                 query_.id);
    declare_time(arguments,
                 {"--since", "TIME", "Such as 30m, 12h, 2d, 2027-01-31 or '2027-01-31 09:00'"},
                 query_.since, false);
    declare_time(arguments, {"--until", "TIME", "The same"}, query_.until, true);
    declare_text(arguments, {"--label", "NAME", "Such as spam"}, query_.label);
    arguments.add({"--action", "NAME", "Such as reject"}, false, [this](const std::string& name) {
      query_.action = lower(name);
      if (std::ranges::count(action_names(), query_.action) == 0)
        fail("unknown action {}{}", in_quotes(name), suggest(name, action_names()));
    });
    arguments.flag("--held", "Only what waits for release", query_.is_held);
    arguments.examples(
        "  riddle why --to alice --from example.net --since 2d\n"
        "  riddle why --held\n"
        "  riddle why --id 4Bx9Yz1QkRz --message | riddle explain -\n\n"
        "Case does not matter, and no character is a wildcard.");
  }

  int run() override {
    if (prints_message_ && (query_.id.empty() || json_))
      throw UsageError("--message needs --id, and has no JSON");
    if (prints_message_ && ::isatty(STDOUT_FILENO) != 0)
      throw UsageError("a message could act on the terminal; send it to a file, or through `less`");
    if (query_.since && query_.until && *query_.since >= *query_.until)
      throw UsageError("--since must be earlier than --until");
    const Settings settings = load_settings(config_.path());
    borrow_owners_rights(settings.state, settings.process.user);
    Database database = open_journal(settings);
    if (prints_message_) {
      print(read_as_delivered(database, JournalPaths(settings), entry_meant(database, query_.id)));
    } else {
      print_entries(database);
    }
    return kSuccess;
  }

 private:
  // A script whose variable is empty must not get everybody's mail.
  static void declare_text(Arguments& arguments, const Arguments::Spec& spec, std::string& target) {
    arguments.add(spec, false, [&target](const std::string& text) {
      if (search_key(text).empty()) fail("there is nothing to look for");
      target = text;
    });
  }

  static void declare_time(Arguments& arguments, const Arguments::Spec& spec,
                           std::optional<std::time_t>& target, bool as_end) {
    arguments.add(spec, false, [&target, as_end](const std::string& text) {
      target = parse_time(text, std::time(nullptr), as_end);
      if (!target)
        fail("{} is no time; write 30m, 12h, 2d, 2027-01-31 or '2027-01-31 09:00'",
             in_quotes(text));
    });
  }

  void print_entries(Database& database) const {
    const std::size_t limit = limit_ > 0 ? limit_ : json_ ? kEntriesAsJson : kEntriesAsText;
    const std::vector<EntryId> ids = find_entries(database, query_, limit + 1);
    for (const EntryId id : std::span(ids).first(std::min(ids.size(), limit))) {
      if (const std::optional<JournalEntry> entry = read_entry(database, id))
        print(json_ ? json_line(entry_json(*entry))
                    : (id == ids.front() ? "" : "\n") + entry_text(*entry, all_rules_));
    }
    if (ids.size() > limit)
      tell(fmt::format("These are the newest {}; narrow the search, or raise --limit.", limit));
    if (ids.empty())
      tell(
          "The journal has no such mail. What the MTA refused by itself is only in the MTA's log.");
  }

  ConfigOption config_;
  JournalQuery query_;
  std::size_t limit_ = 0;
  bool all_rules_ = false;
  bool prints_message_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_why() { return std::make_unique<Why>(); }

}  // namespace riddle
