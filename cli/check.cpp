#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "config/check/list_lint.h"
#include "config/check/threshold_lint.h"
#include "config/site/policies.h"
#include "config/site/site_rules.h"
#include "learner/retrain/pins.h"
#include "learner/retrain/plan.h"
#include "rules/check/examples.h"
#include "rules/check/idle_rules.h"
#include "rules/check/lint.h"
#include "rules/check/set_analysis.h"
#include "rules/file/rule_loader.h"
#include "rules/file/sender_list_loader.h"

namespace riddle {
namespace {

std::string_view answer_of(Truth truth) {
  if (truth == Truth::unknown) return "cannot tell";
  return truth == Truth::yes ? "yes" : "no";
}

class Check : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.list({"FILE", "FILE", "Rule files in the order of their use, or settings files"},
                   files_);
    arguments.list({"-c,--config,-r,--rules", "FILE", "The same as FILE"}, files_);
    arguments.flag("--strict", "Fail on warnings too", strict_);
    arguments.flag("--json", "Print the findings as JSON", json_);
    arguments.examples(
        "  riddle check local.yaml learned.yaml\n"
        "  riddle check riddle.yaml      # the settings, and the rule files that they name");
  }

  int run() override {
    if (files_.empty()) throw UsageError("name a rule file or a settings file");
    Settings loose;
    for (const std::string& path : files_) {
      if (!is_settings_file(path)) {
        loose.rules.push_back(path);
        continue;
      }
      const std::size_t errors = report_.diagnostics.errors();
      const Settings settings = load_settings(path, report_.diagnostics);
      if (report_.diagnostics.errors() == errors) {
        check_retrain_settings(path, settings.retrain);
        check_policies(settings);
      }
      check_ids(settings);
      if (settings.fleet && !settings.retrain.output.empty() && !uses_learned_file(settings)) {
        report_.diagnostics.warning(path, {}, std::string(kLearnedFileUnused));
      }
      if (report_.diagnostics.errors() == errors) text_ += printable(path) + ": valid settings\n";
      const SenderLists lists =
          read_sender_lists(find_site_lists(settings, report_), report_.diagnostics);
      if (const std::string others = describe_policies(settings, lists.size()); !others.empty())
        text_ += "  " + others + "\n";
      check_rules(settings);
    }
    check_rules(loose);
    return conclude();
  }

 private:
  void check_retrain_settings(const std::string& path, const RetrainSettings& retrain) {
    try {
      if (!retrain.mailboxes.empty()) plan_of(retrain);
    } catch (const Error& error) {
      report_.diagnostics.error(path, {}, error);
    }
  }

  void check_policies(const Settings& settings) {
    const RuleSet policies = policies_as_rules(settings);
    lint_rules({&policies, 1}, report_.diagnostics);
    try {
      warn_of_idle_policies(policies, report_.diagnostics);
    } catch (const Error& refusal) {
      report_.diagnostics.error(refusal);
    }
  }

  void check_ids(const Settings& settings) {
    if (settings.retrain.places_of_ids.empty() || settings.retrain.output.empty()) return;
    try {
      warn_of_unknown_ids(settings.retrain, History(settings.state, settings.retrain.output),
                          report_.diagnostics);
    } catch (const Error& error) {
      text_ +=
          fmt::format("the ids of pinned and vetoed rules were not checked: {}\n", error.what());
    }
  }

  void check_rules(const Settings& settings) {
    const std::vector<std::string> paths = present_rule_files(settings);
    if (uses_learned_file(settings) && is_missing(settings.retrain.output))
      text_ += printable(settings.retrain.output) + ": not learned yet\n";
    Diagnostics& diagnostics = report_.diagnostics;
    std::vector<RuleSet> valid;
    for (const std::string& path : paths) {
      const std::size_t errors = diagnostics.errors();
      RuleSet set = load_site_file(settings, path, report_);
      if (diagnostics.errors() == errors) valid.push_back(std::move(set));
    }
    lint_rules(valid, diagnostics);
    try {
      const Matcher matcher = compile_site_rules(settings, std::move(valid));
      examples_ += run_examples(matcher, settings.parser, diagnostics);
      warn_of_idle_rules(matcher, diagnostics);
      warn_of_idle_thresholds(settings, matcher, diagnostics);
      warn_of_unknown_lists(settings, matcher, diagnostics);
      for (std::size_t i = 0; i < matcher.sets().size(); ++i) {
        describe(matcher.sets()[i], properties_of(matcher, i));
      }
    } catch (const Error& refusal) {
      diagnostics.error(refusal);
    }
  }

  void describe(const RuleSet& set, const SetProperties& properties) {
    const std::string_view mode = kModeNames[static_cast<std::size_t>(set.mode)];
    Json entry = {{"file", set.path},
                  {"mode", mode},
                  {"rules", set.rules.size()},
                  {"mutually_exclusive", answer_of(properties.mutually_exclusive)},
                  {"exhaustive", answer_of(properties.exhaustive)}};
    std::string overlap;
    if (properties.first != nullptr && properties.second != nullptr) {
      entry["overlap"] = Json::array({properties.first->id, properties.second->id});
      overlap =
          fmt::format(" ({} and {} can both trigger)", properties.first->id, properties.second->id);
    }
    const std::string rest = set.default_label.empty() ? " (the rest goes on to the next file)"
                                                       : " (the default rule takes the rest)";
    text_ += fmt::format(
        "{}: {}, {}\n  mutually exclusive: {}{}\n  exhaustive: {}{}\n", printable(set.path),
        count_of(set.rules.size(), "rule"), mode, answer_of(properties.mutually_exclusive), overlap,
        answer_of(properties.exhaustive), properties.exhaustive == Truth::no ? rest : "");
    sets_.push_back(std::move(entry));
  }

  int conclude() const {
    Json errors = Json::array();
    Json warnings = Json::array();
    for (const Diagnostic& one : report_.diagnostics.sorted()) {
      if (!json_) tell(to_string(one));
      (one.is_error ? errors : warnings)
          .push_back({{"file", one.path},
                      {"line", one.where.line},
                      {"column", one.where.column},
                      {"message", one.cause}});
    }
    const bool ok = errors.empty() && (!strict_ || warnings.empty());
    if (json_) {
      print(json_line({{"ok", ok},
                       {"errors", errors},
                       {"warnings", warnings},
                       {"files", sets_},
                       {"examples", examples_}}));
    } else {
      print(fmt::format("{}{}: {}, {}, {} run\n", text_, ok ? "OK" : "FAILED",
                        count_of(errors.size(), "error"), count_of(warnings.size(), "warning"),
                        count_of(examples_, "example")));
    }
    return ok ? kSuccess : kFailure;
  }

  std::vector<std::string> files_;
  bool strict_ = false;
  bool json_ = false;

  LoadReport report_;
  std::size_t examples_ = 0;
  std::string text_;
  Json sets_ = Json::array();
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace riddle
