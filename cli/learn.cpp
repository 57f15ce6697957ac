#include "base/strings.h"
#include "cli/options/learn_options.h"
#include "cli/options/options.h"
#include "cli/output/learner_output.h"
#include "cli/output/output.h"
#include "cli/output/scorecard_output.h"
#include "rules/file/rule_writer.h"
#include "store/record.h"

namespace riddle {
namespace {

constexpr std::size_t kFoldsToCompare = 5;

std::size_t count_conditions(const RuleSet& set) {
  std::size_t count = 0;
  for (const Rule& rule : set.rules) count += conditions_in(rule.when).size();
  return count;
}

class LearnCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    mail_.declare_labels(arguments);
    arguments.text({"-o,--out", "FILE", "The rule file to write, or - for stdout"}, out_);
    arguments.count(
        {"--cv", "K", "Also report K-fold cross-validation, on mail the rules did not see"}, 2, 100,
        folds_);
    arguments.flag("--compare", "Cross-validate every algorithm on this mail, and write no file",
                   compare_);
    arguments.flag("--json", "Print the results as JSON", json_);
    site_.declare_settings(arguments);
    how_.declare(arguments);
    arguments.examples(
        "  riddle learn --ham ~/Maildir --spam ~/Maildir/.Junk --out learned.yaml\n"
        "  riddle learn --ham inbox.mbox --spam junk.mbox --algorithm cart --cv 5 --out tree.yaml\n"
        "  riddle learn --ham '/var/vmail/*/Maildir' --spam '/var/vmail/*/Maildir/.Junk' "
        "--compare");
  }

  int run() override {
    const std::vector<std::string> labels = mail_.labels();
    require_sensible_request(labels);
    const std::vector<TrainingSetup> setups =
        compare_ ? how_.all_setups(labels, mail_.threads())
                 : std::vector{how_.setup(labels, mail_.threads())};
    if (!out_.empty() && out_ != "-") require_replaceable(out_);

    const LabelledMail mail = mail_.labelled_mail(true);
    progress_.begin("Reading mail");
    const Trainer trainer(mail, {site_.settings().parser, how_.exclusions(), mail_.threads(),
                                 [this] { progress_.step(); }});
    tell_of_reading(trainer.corpus());
    if (compare_) {
      compare(trainer, setups);
    } else {
      learn(trainer, setups.front());
    }
    return kSuccess;
  }

 private:
  void require_sensible_request(const std::vector<std::string>& labels) const {
    if (labels.size() < 2) {
      throw UsageError(
          "learning needs mail of at least two labels; give --ham and --spam, or --label "
          "NAME=PATH");
    }
    if (compare_ && !out_.empty()) throw UsageError("--compare writes no rules; leave out --out");
    if (!compare_ && out_.empty() && folds_ == 0)
      throw UsageError("name the file to write with --out");
    if (out_ == "-" && (json_ || folds_ > 0))
      throw UsageError("with --out - nothing else can go to stdout");
  }

  void learn(const Trainer& trainer, const TrainingSetup& setup) {
    Json json = {{"algorithm", setup.algorithm.name}};
    if (folds_ > 0) {
      progress_.begin("Cross-validating");
      const Scorecard unseen = trainer.cross_validate(setup, folds_);
      json["cross_validation"] = scorecard_json(unseen);
      if (!json_)
        print(fmt::format("On unseen mail, in {}-fold cross-validation:\n{}", folds_,
                          scorecard_text(unseen)));
    }
    if (!out_.empty()) {
      progress_.begin("Learning");
      const auto [rules, calibration] =
          learn_rules(trainer.corpus(), setup, trainer.corpus().all_rows());
      if (calibration) {
        const std::vector<Suspect> suspects = suspects_in(trainer.corpus(), *calibration);
        tell_of_budget(*calibration, suspects);
        json["budget"] = budget_json(*calibration, suspects);
      }
      progress_.begin("Measuring the rules");
      const Trained trained = trainer.measure(rules);
      write(trained, "with " + how_.command_line(setup), describe_mail(trainer.corpus()));
      json.update({{"out", out_},
                   {"rules", rules.rules.size()},
                   {"conditions", count_conditions(rules)},
                   {"training", scorecard_json(trained.scorecard)}});
    }
    if (json_) print(json_line(json));
  }

  void write(const Trained& trained, const std::string& how, const std::string& mail) const {
    const Share errors = trained.scorecard.errors();
    const std::string yaml =
        to_learned_yaml(trained.rules, how,
                        fmt::format("from {}. Coverage and accuracy are on that mail.\n"
                                    "You may edit this file, but learning again replaces it.",
                                    mail));
    if (out_ == "-") {
      print(yaml);
    } else {
      replace_file(out_, yaml, kPrivateFileMode);
    }
    tell(fmt::format(
        "Wrote {} with {} to {}. They misfile {} of the {} messages they were learned from.",
        count_of(trained.rules.rules.size(), "rule"),
        count_of(count_conditions(trained.rules), "condition"), out_ == "-" ? "stdout" : out_,
        errors.count, errors.of));
    if (trained.rules.rules.empty())
      tell("warning: nothing tells the labels apart; all mail gets the default label");
  }

  void compare(const Trainer& trainer, const std::vector<TrainingSetup>& setups) {
    const std::size_t folds = folds_ == 0 ? kFoldsToCompare : folds_;
    std::vector<std::vector<std::string>> rows{{"Algorithm", "Errors", "Error rate", "Ham lost",
                                                "Spam missed", "Rules", "Conditions", "Time"}};
    for (const TrainingSetup& setup : setups) {
      progress_.begin(fmt::format("Trying {}", setup.algorithm.name));
      const auto start = std::chrono::steady_clock::now();
      const RuleSet rules = learn_rules(trainer.corpus(), setup, trainer.corpus().all_rows()).rules;
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      const Scorecard unseen = trainer.cross_validate(setup, folds);
      rows.push_back({std::string(setup.algorithm.name), std::to_string(unseen.errors().count),
                      percent(unseen.errors().value()), std::to_string(unseen.ham_lost().count),
                      std::to_string(unseen.spam_missed().count),
                      std::to_string(rules.rules.size()), std::to_string(count_conditions(rules)),
                      fmt::format("{:.2f} s", time.count())});
      if (!json_) continue;
      print(json_line({{"algorithm", setup.algorithm.name},
                       {"messages", unseen.errors().of},
                       {"errors", unseen.errors().count},
                       {"ham_lost", unseen.ham_lost().count},
                       {"spam_missed", unseen.spam_missed().count},
                       {"rules", rules.rules.size()},
                       {"conditions", count_conditions(rules)},
                       {"seconds", time.count()}}));
    }
    if (json_) return;
    print(table(rows, ~1U));
    print(fmt::format(
        "Errors are from {}-fold cross-validation; size and time are for all the mail.\n", folds));
  }

  MailOptions mail_;
  SiteOptions site_;
  LearnOptions how_;
  std::string out_;
  std::size_t folds_ = 0;
  bool compare_ = false;
  bool json_ = false;
  Progress progress_;
};

}  // namespace

std::unique_ptr<Command> make_learn() { return std::make_unique<LearnCommand>(); }

}  // namespace riddle
