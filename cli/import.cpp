#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/hash.h"
#include "base/strings.h"
#include "cli/command.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "rules/file/rule_loader.h"
#include "rules/file/rule_writer.h"
#include "rules/import/postfix/postfix.h"
#include "rules/import/spamassassin/spamassassin.h"
#include "rules/match/references.h"

namespace riddle {
namespace {

constexpr std::string_view kSpamAssassin = "spamassassin";

// By the checksum, the next import knows whether it may replace the file.
std::string with_opening(std::string_view yaml) {
  return fmt::format("# Written by `riddle import`, and yours to edit. Checksum {}\n{}",
                     checksum_of(yaml), yaml);
}

bool has_work_of_admin(const std::string& path) {
  constexpr std::size_t kMaxMegabytes = 64;
  if (is_missing(path)) return false;
  const std::string text = read_file(path, kMaxMegabytes);
  return !text.empty() && text != with_opening(std::string_view(text).substr(text.find('\n') + 1));
}

std::string_view kind_of(const ImportNote& note) {
  return note.kind == ImportNote::Kind::left_out ? "left out" : "warning";
}

void sort_notes(Imported& imported) {
  std::map<std::string, std::size_t> ranks;
  for (const std::string& file : imported.files) ranks.try_emplace(file, ranks.size());
  std::ranges::stable_sort(imported.notes, {}, [&](const ImportNote& note) {
    return std::pair(ranks.at(note.place.path), note.place.line);
  });
}

class Import : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.text(
        {"KIND", "KIND", "spamassassin, header_checks, mime_header_checks or body_checks", true},
        kind_);
    arguments.list({"FILE", "FILE", "SpamAssassin's files or folders, or Postfix's tables", true},
                   inputs_);
    arguments.text({"-o,--out", "FILE", "The rule file to write, or - for stdout", true}, out_);
    arguments.flag("--force", "Replace that file even if it was edited", force_);
    arguments.flag("--strict", "Exit with 1 if any line is left out, or has a warning", strict_);
    arguments.count({"--score-set", "N",
                     "Which of four scores counts: 0 (the default), 1 with network tests, 2 with "
                     "Bayes, 3 with both"},
                    0, 3, score_set_);
    arguments.text({"-c,--config", "FILE", "Accepted, but not needed"}, config_);
    arguments.flag("--json", "Print the notes and the settings as JSON", json_);
    arguments.examples(
        "  riddle import spamassassin /etc/spamassassin/local.cf --out imported.yaml\n"
        "  riddle import spamassassin /usr/share/spamassassin /etc/spamassassin --out "
        "imported.yaml\n"
        "  riddle import header_checks pcre:/etc/postfix/header_checks --out checks.yaml\n\n"
        "What belongs in the settings goes to stdout, and what is left out to stderr.");
  }

  int run() override {
    if (json_ && out_ == "-") fail<UsageError>("--json and --out - cannot share stdout");
    Imported imported = read_inputs();
    sort_notes(imported);
    write(imported);
    json_ ? print(json_line(to_json(imported))) : tell_of(imported);
    return strict_ && !imported.notes.empty() ? kFailure : kSuccess;
  }

 private:
  Imported read_inputs() const {
    if (kind_ == kSpamAssassin) return import_spamassassin(inputs_, score_set_);
    const auto* checks = std::ranges::find(kPostfixChecksNames, kind_);
    if (checks != kPostfixChecksNames.end())
      return import_postfix(inputs_,
                            static_cast<PostfixChecks>(checks - kPostfixChecksNames.begin()));
    std::vector<std::string_view> kinds{kSpamAssassin};
    kinds.insert(kinds.end(), kPostfixChecksNames.begin(), kPostfixChecksNames.end());
    fail<UsageError>("unknown kind {}{}", in_quotes(kind_), suggest(kind_, kinds));
  }

  void write(const Imported& imported) const {
    const std::string yaml = with_opening(to_yaml(imported.set));
    // Throws if the whole is past a limit of rule files.
    const RuleSet loaded = parse_rules(yaml, out_);
    resolve_references({&loaded, 1}, std::vector<FileOrder>{{0}});
    if (out_ == "-") return print(yaml);
    const auto is_out = [&](const std::string& file) { return is_same_place(file, out_); };
    if (std::ranges::any_of(imported.files, is_out))
      fail_at(out_, "it is an input; name another file");
    if (!force_ && has_work_of_admin(out_))
      fail_at(out_,
              "it exists, and is not as an import left it; name another file, or add --force");
    replace_file(out_, yaml, 0644);
  }

  void tell_of(const Imported& imported) const {
    std::size_t left_out = 0;
    for (const ImportNote& note : imported.notes) {
      left_out += note.kind == ImportNote::Kind::left_out ? 1 : 0;
      tell(to_string(Fault{note.place.path,
                           {note.place.line, 1},
                           fmt::format("{}: {}{}{}", kind_of(note), note.subject,
                                       note.subject.empty() ? "" : ": ", note.reason)}));
    }
    tell(fmt::format("Imported {}, with {} left out and {}.",
                     count_of(imported.set.rules.size(), "rule"), count_of(left_out, "line"),
                     count_of(imported.notes.size() - left_out, "warning")));
    tell(
        "What differs for all rules alike, such as how much of a long message they see, is in "
        "`man 7 riddle-importing`.");
    if (out_ == "-") return tell(imported.settings);
    print(fmt::format("# In the settings, name {} under \"rules\", {}{}\n{}", printable(out_),
                      kind_ == kSpamAssassin ? "before the learned file" : "as the first file",
                      imported.settings.empty() ? "." : ", and add:", imported.settings));
  }

  Json to_json(const Imported& imported) const {
    Json notes = Json::array();
    for (const ImportNote& note : imported.notes) {
      notes.push_back({{"file", note.place.path},
                       {"line", note.place.line},
                       {"kind", kind_of(note)},
                       {"subject", note.subject},
                       {"reason", note.reason}});
    }
    Json ids = Json::array();
    for (const Rule& rule : imported.set.rules) ids.push_back(rule.id);
    return {{"file", out_}, {"rules", ids}, {"settings", imported.settings}, {"notes", notes}};
  }

  std::string kind_;
  std::vector<std::string> inputs_;
  std::string out_;
  std::string config_;
  std::size_t score_set_ = 0;
  bool force_ = false;
  bool strict_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_import() { return std::make_unique<Import>(); }

}  // namespace riddle
