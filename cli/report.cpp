#include "console/report/report.h"

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "cli/output/scorecard_output.h"
#include "rules/file/rule_loader.h"
#include "store/generations/history.h"

namespace riddle {
namespace {

struct EarlierRules {
  std::string name;
  std::vector<RuleSet> sets;
};

// The same rule files, but with the generation that the learned one replaced.
EarlierRules last_generation(const Filter& filter) {
  const Settings& settings = filter.settings;
  if (settings.retrain.output.empty()) return {};
  const History history(settings.state, settings.retrain.output);
  const Generation* current = history.current();
  const Generation* earlier =
      history.generations().empty() ? nullptr : &history.generations().back();
  if (current != nullptr) earlier = history.find(current->replaced);
  if (earlier == nullptr) return {};

  std::vector<RuleSet> sets(filter.matcher.sets().begin(), filter.matcher.sets().end());
  for (RuleSet& set : sets) {
    if (!is_learned_file(settings, set.path)) continue;
    LoadReport report;
    try {
      set = parse_rules(history.text_of(*earlier), set.path, report);
    } catch (const Error& damage) {
      tell(std::string("warning: ") + damage.what());
      return {};
    }
    if (report.diagnostics.errors() == 0)
      return {fmt::format("generation {}", earlier->number), sets};
  }
  return {};
}

class ReportCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_rules(arguments);
    mail_.declare_labels(arguments);
    arguments.text({"-o,--out", "FILE", "The page to write (stdout)"}, out_);
    arguments.list({"--since", "FILE", "Show the changes from these rules; may be repeated"},
                   since_);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle report --rules learned.yaml --ham inbox.mbox --spam junk.mbox --out report.html\n"
        "  riddle report --config riddle.yaml --out report.html    # on retrain.mailboxes");
  }

  int run() override {
    const Filter filter(site_.settings_with_rules(), envelope_);
    if (mail_.labels().empty()) mail_.take_labels_from(filter.settings.retrain);
    if (mail_.labels().empty())
      throw UsageError("name labelled mail with --ham, --spam or --label");
    if (out_ != "-") require_replaceable(out_);
    const EarlierRules earlier = since_.empty()
                                     ? last_generation(filter)
                                     : EarlierRules{join(since_, ", "), load_rules(since_)};

    Evaluator evaluator(filter.matcher, filter.reading, kMistakesToShow);
    const int status =
        evaluate_with_progress(mail_.labelled_mail(false), mail_.threads(), evaluator);
    const std::vector<RuleSet> measured = evaluator.measured_rules();
    const std::string note = fmt::format(
        "{}{} on {}, {}. Mail that the rules were learned from flatters them.",
        filter.policy.name.empty() ? "" : "The policy " + filter.policy.name + ": ",
        join(present_rule_files(filter.settings), ", "),
        count_of(evaluator.scorecard().errors().of, "message"), local_time(std::time(nullptr)));
    const std::string page = to_html({"riddle report",
                                      {note},
                                      {},
                                      evaluator.scorecard(),
                                      evaluator.mistakes(),
                                      measured,
                                      earlier.name,
                                      diff_rules(earlier.sets, filter.matcher.sets())});
    if (out_ == "-") {
      print(page);
    } else {
      replace_file(out_, page, kPrivateFileMode);
    }
    return status;
  }

 private:
  SiteOptions site_;
  MailOptions mail_;
  Envelope envelope_;
  std::string out_ = "-";
  std::vector<std::string> since_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<ReportCommand>(); }

}  // namespace riddle
