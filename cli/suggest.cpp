#include "base/clock.h"
#include "base/files.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "learner/retrain/selection.h"
#include "learner/suggest/suggestion.h"
#include "rules/file/rule_writer.h"
#include "store/journal/search.h"

namespace riddle {
namespace {

constexpr std::size_t kHamForConfidence = 500;

class Suggest : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.list(
        {"--spam", "PATH", "Samples of the wave: a mailbox or a message; may be repeated"}, spam_);
    arguments.list({"--id", "ID", "A sample in the journal, by any of its ids; may be repeated"},
                   ids_);
    arguments.list(
        {"--ham", "PATH", "Mail that no rule may cover; by default that of retrain.mailboxes"},
        ham_);
    arguments.text({"-o,--out", "FILE", "The rule file to write, or - for stdout", true}, out_);
    arguments.count({"--days", "N", "The rules expire after this many days (30)"}, 1, 3650, days_);
    arguments.flag("--force", "Replace FILE if it exists", force_);
    arguments.flag("--json", "Print the result as JSON", json_);
    arguments.text({"-c,--config", "FILE", "The settings; with --ham none are needed"}, config_);
    threads_.declare(arguments);
    arguments.examples(
        "  riddle suggest --spam wave/ --out /etc/riddle/wave.yaml\n"
        "  riddle suggest --spam a.eml --spam b.eml --spam c.eml --ham ~/Maildir --out -\n\n"
        "The exit code is 1 if there is no safe rule. Nothing is written then.");
  }

  int run() override {
    if (spam_.empty() && ids_.empty()) throw UsageError("name the samples with --spam or --id");
    const bool to_file = out_ != "-";
    if (!to_file && json_) throw UsageError("--json and --out - both want stdout");
    if (to_file && !force_ && !is_missing(out_))
      fail_at(out_, "it exists; name another file, or add --force");
    if (to_file) require_replaceable(out_);
    const Suggestion found = find_rules();
    for (const ReadReport& reading : found.readings) tell_of_skipped(reading);
    if (to_file && !found.yaml.empty()) replace_file(out_, found.yaml, 0644);
    if (json_) print(json_line(to_json(found)));
    if (found.yaml.empty()) {
      tell(fmt::format("There is no safe rule: {}\nNothing was written.", found.why_none));
      return kFailure;
    }
    if (!json_) print(found.yaml);
    tell_of(found);
    return kSuccess;
  }

 private:
  Settings load_settings_if_needed() const {
    if (!config_.empty()) return load_settings(config_);
    if (!ham_.empty() && ids_.empty()) return {};
    const std::string installed(kDefaultSettingsPath);
    if (is_missing(installed))
      fail<UsageError>("name the ham with --ham or --config; there is no {}", installed);
    return load_settings(installed);
  }

  Mailbox samples_in_journal(const Settings& settings) const {
    Database database = open_journal(settings);
    Mailbox samples{"the journal"};
    for (const std::string& id : ids_) {
      const std::string copy =
          read_copy(database, JournalPaths(settings), entry_meant(database, id));
      samples.files.push_back({id, true, std::make_shared<Descriptor>(memory_file(copy)), true});
    }
    return samples;
  }

  Suggestion find_rules() const {
    const Settings settings = load_settings_if_needed();
    const std::string last_day =
        local_day(std::time(nullptr) + static_cast<std::time_t>(days_) * kSecondsPerDay);
    SuggestOptions options{
        settings.parser, {last_day, end_of_day(last_day).value_or(0)}, threads_.count()};
    std::vector<Mailbox> spam;
    for (const std::string& path : spam_) spam.push_back(find_mailbox(path));
    if (!ids_.empty()) spam.push_back(samples_in_journal(settings));
    std::vector<Mailbox> ham;
    for (const std::string& path : ham_)
      ham.push_back(
          find_mailbox(path, {.without_unsorted = true, .without_junk = true, .read_again = true}));
    if (!ham_.empty()) return suggest_rules(spam, ham, options);

    // The wave itself lies in the inboxes, but is too young to be picked.
    const Selection selection = select_mail_and_marks(settings, options.threads);
    for (const std::string& fault : selection.faults) tell("warning: " + fault);
    const LabelledMail& mail = selection.mail;
    for (std::size_t i = 0; i < mail.mailboxes.size(); ++i) {
      if (mail.labels[mail.label_of_mailbox[i]] == kHam) ham.push_back(mail.mailboxes[i]);
    }
    if (ham.empty())
      fail_at(settings.path,
              "retrain.mailboxes has no ham older than min_age_days; name some with --ham");
    options.is_ham = [&](const std::string& source) { return selection.picks.contains(source); };
    return suggest_rules(spam, ham, options);
  }

  void tell_of(const Suggestion& found) const {
    for (const std::string& source : found.samples_missed)
      tell(fmt::format("warning: {} is unlike the others, and is not covered", printable(source)));
    if (found.ham < kHamForConfidence)
      tell("warning: so little ham says little about safety; read the rules well");
    tell(fmt::format(
        "{} for {} of {} and none of {} ham.", count_of(found.rules.rules.size(), "rule"),
        found.samples - found.samples_missed.size(), count_of(found.samples, "sample"), found.ham));
    if (out_ != "-")
      tell(fmt::format(
          "To use {}, name it under \"rules\" in the settings, before the learned file.\n"
          "Such mail then gets the action for spam whatever its points, unless you add another.",
          out_));
  }

  Json to_json(const Suggestion& found) const {
    Json rules = Json::array();
    for (const Rule& rule : found.rules.rules) {
      rules.push_back({{"id", rule.id},
                       {"when", to_sentence(rule.when)},
                       {"expires", rule.expires.value_or(Expiry{}).day}});
    }
    Json json = {{"file", found.yaml.empty() ? Json() : Json(out_)},
                 {"rules", rules},
                 {"samples", found.samples},
                 {"samples_missed", found.samples_missed},
                 {"ham", found.ham}};
    if (found.yaml.empty()) json["reason"] = found.why_none;
    return json;
  }

  std::string config_;
  ThreadsOption threads_;
  std::vector<std::string> spam_;
  std::vector<std::string> ids_;
  std::vector<std::string> ham_;
  std::string out_;
  std::size_t days_ = 30;
  bool force_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_suggest() { return std::make_unique<Suggest>(); }

}  // namespace riddle
