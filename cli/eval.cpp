#include "base/strings.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "cli/output/scorecard_output.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

std::string rules_text(const Matcher& matcher, const RuleTally& tally, std::size_t most) {
  std::vector<std::vector<std::string>> rows{{"Rule", "Label", "Covered", "Coverage", "Accuracy"}};
  std::vector<std::string> idle;
  for (RuleId id = 0; id < matcher.rules().size(); ++id) {
    const Rule& rule = *matcher.rules()[id].rule;
    const RuleTally::Entry& entry = tally.of(id);
    if (entry.covered == 0) {
      idle.push_back("  " + rule.id +
                     (entry.triggered > 0 ? " (an earlier rule decided each time)" : ""));
    } else {
      rows.push_back({rule.id, consequence_of(rule) + (rule.shadow ? " (shadow)" : ""),
                      std::to_string(entry.covered), percent(tally.coverage(id).value()),
                      percent(tally.accuracy(id).value())});
    }
  }
  const auto cut = [&](auto& lines) {
    const std::size_t left_out = lines.size() - std::min(lines.size(), most);
    lines.resize(lines.size() - left_out);
    return left_out == 0 ? "" : fmt::format("  … and {} more; see --all\n", left_out);
  };
  const std::string more_rules = cut(rows);
  std::string text = rows.size() > 1 ? "\n" + table(rows, 0b11100) + more_rules : "";
  const std::string more_idle = cut(idle);
  if (!idle.empty()) text += "\nNever fired:\n" + join(idle, "\n") + "\n" + more_idle;
  return text;
}

void add_rules_json(const Matcher& matcher, const RuleTally& tally, Json& json) {
  json["rules"] = Json::array();
  json["never_fired"] = Json::array();
  for (RuleId id = 0; id < matcher.rules().size(); ++id) {
    const auto& [rule, set, root] = matcher.rules()[id];
    const RuleTally::Entry& entry = tally.of(id);
    if (entry.covered == 0) json["never_fired"].push_back(rule->id);
    json["rules"].push_back(
        {{"id", rule->id},
         {"file", set->path},
         {"label", rule->points ? Json() : Json(rule->label)},
         {"triggered", entry.triggered},
         {"covered", entry.covered},
         {"correct", entry.correct},
         {"coverage", tally.coverage(id).value()},
         {"accuracy", entry.covered == 0 ? Json() : Json(tally.accuracy(id).value())}});
    if (rule->points) json["rules"].back()["points"] = *rule->points;
  }
}

class Eval : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_rules(arguments);
    mail_.declare_labels(arguments);
    arguments.flag("--all", "List every rule, not only the first 50", all_);
    arguments.flag("--json", "Print the results as JSON", json_);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle eval --rules local.yaml --ham ~/Maildir --spam ~/Maildir/.Junk\n"
        "  riddle eval --config riddle.yaml --rcpt jo@example.org --ham inbox.mbox --spam "
        "junk.mbox");
  }

  int run() override {
    if (mail_.labels().empty())
      throw UsageError("name labelled mail with --ham, --spam or --label");
    const Filter filter(site_.settings_with_rules(), envelope_);
    Evaluator evaluator(filter.matcher, filter.reading);
    const int status =
        evaluate_with_progress(mail_.labelled_mail(false), mail_.threads(), evaluator);
    const Scorecard& scorecard = evaluator.scorecard();

    if (json_) {
      Json json = scorecard_json(scorecard);
      json["thresholds"] = thresholds_json(scorecard);
      if (!filter.policy.name.empty()) json["policy"] = filter.policy.name;
      add_rules_json(filter.matcher, evaluator.tally(), json);
      print(json_line(json));
      return status;
    }
    if (!filter.policy.name.empty()) print("Policy: " + filter.policy.name + "\n\n");
    print(scorecard_text(scorecard) + thresholds_text(scorecard) +
          rules_text(filter.matcher, evaluator.tally(), all_ ? SIZE_MAX : 51));
    if (!scorecard.misfiled().empty()) print("\nMisfiled:\n" + misfiled_text(scorecard.misfiled()));
    return status;
  }

 private:
  SiteOptions site_;
  MailOptions mail_;
  Envelope envelope_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_eval() { return std::make_unique<Eval>(); }

}  // namespace riddle
