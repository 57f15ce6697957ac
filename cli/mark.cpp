#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "learner/retrain/standing_marks.h"
#include "rules/match/classify.h"
#include "store/journal/search.h"

namespace riddle {
namespace {

constexpr std::string_view kList = "list";
constexpr std::array kMarkWords{kHam, kSpam, kUndo, kList};

class MarkCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add(
        {"WHAT", "WHAT", "ham, spam, undo or list", true}, false, [this](const std::string& word) {
          what_ = lower(word);
          if (std::ranges::count(kMarkWords, what_) == 0)
            fail("{} is no label of a mark{}", in_quotes(word), suggest(what_, kMarkWords));
        });
    arguments.list({"PATH", "PATH", "A message or a mailbox; by default standard input"}, paths_);
    arguments.text(
        {"--id", "ID", "A message in the journal, by any of its ids; or a mark, by its own"}, id_);
    config_.declare(arguments);
    arguments.flag("--json", "Print the result as JSON", json_);
    arguments.examples(
        "  riddle mark spam offer.eml\n"
        "  riddle mark ham --id 65b8e1f0c2d4a\n"
        "  riddle mark undo offer.eml\n"
        "  riddle mark list\n\n"
        "The next retraining, and every later one, gives the message that label.");
  }

  int run() override {
    if (id_ && !paths_.empty()) throw UsageError("name a path or an --id, not both");
    if (what_ == kList && (id_ || !paths_.empty()))
      throw UsageError("list takes no path and no --id");
    if (what_ != kList && !id_ && paths_.empty() && ::isatty(STDIN_FILENO) != 0)
      throw UsageError("name a message, or give its --id");
    settings_ = config_.settings_with_learned_file();
    if (is_fleet_node(settings_)) {
      fail(
          "this node's rules come from the fleet; mark the message on the trainer, as in "
          "`riddle why --id ID --message | ssh TRAINER riddle mark {}`",
          what_);
    }
    act_as_owner(settings_.state, settings_.process.user);
    return what_ == kList ? list() : mark();
  }

 private:
  int mark() const {
    ReadReport report{.messages = 1};
    if (id_) {
      spool(message_with_id(*id_));
    } else {
      std::vector<Mailbox> mailboxes;
      for (const std::string& path : paths_.empty() ? std::vector<std::string>{"-"} : paths_)
        mailboxes.push_back(find_mailbox(path));
      report = read_mailboxes(mailboxes, 1, [this](const StoredMessage& message) -> Delivery {
        // What is past a limit could never be learned from.
        read_fields(message.bytes, {settings_.parser});
        spool(message.bytes);
        return nullptr;
      });
    }
    const std::string messages = count_of(report.messages, "message");
    if (json_) {
      print(json_line({{"mark", what_}, {"messages", report.messages}}));
    } else {
      print(what_ == kUndo
                ? fmt::format("The next retraining takes back any mark on {}.\n", messages)
                : fmt::format("Marked {} as {}, from the next retraining on.\n", messages, what_));
    }
    return tell_of_skipped(report);
  }

  void spool(std::string_view message) const {
    try {
      add_to_spool(settings_, what_, message);
    } catch (const Error& error) {
      if (!error.is_caused_by(std::errc::permission_denied)) throw;
      fail_at(settings_.retrain.spool,
              "this user cannot write to the spool; run this as root, or see \"Marks by "
              "users\" in riddle-help-desk(7)");
    }
  }

  bool is_in_journal(const std::string& id) const {
    if (!settings_.journal) return false;
    Database database = open_journal(settings_);
    return !find_entries(database, {.id = id}, 1).empty();
  }

  std::string message_with_id(const std::string& id) const {
    for (const Mark& mark : look_at_marks(settings_).all) {
      if (mark.id == parse_id(trim(id))) return message_of(mark);
    }
    if (what_ == kUndo && parse_id(trim(id)) && !is_in_journal(id))
      fail("there is no mark {}; `riddle mark list` has their ids", in_quotes(id));
    Database database = open_journal(settings_);
    return read_as_delivered(database, JournalPaths(settings_), entry_meant(database, id), what_);
  }

  int list() const {
    const StandingMarks marks =
        sort_out_marks(look_at_marks(settings_).all, settings_.parser, available_cores());
    std::vector<std::vector<std::string>> rows{{"Id", "Marked", "As", "By", "From", "Subject"}};
    read_marks(
        marks.standing, available_cores(),
        [&](const Mark& mark, const StoredMessage& message) -> Delivery {
          const FieldValues fields = read_fields(message.bytes, {settings_.parser});
          return [&, from = join(fields.of({FieldKind::from}), ", "),
                  subject = join(fields.of({FieldKind::subject}), ", ")] {
            const std::time_t time = mark.id / kIdsPerSecond;
            const char* by = mark.is_admins ? "admin" : "user";
            rows.push_back({id_text(mark.id), local_time(time), mark.label, by,
                            printable(truncate(from, 40)), printable(truncate(subject, 60))});
            if (json_)
              print(json_line({{"id", id_text(mark.id)},
                               {"time", time},
                               {"label", mark.label},
                               {"by", by},
                               {"from", from},
                               {"subject", subject}}));
          };
        });
    if (!json_) print(rows.size() == 1 ? "No message is marked.\n" : table(rows));
    return tell_of_skipped({.failures = marks.failures});
  }

  ConfigOption config_;
  std::string what_;
  std::vector<std::string> paths_;
  std::optional<std::string> id_;
  bool json_ = false;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_mark() { return std::make_unique<MarkCommand>(); }

}  // namespace riddle
