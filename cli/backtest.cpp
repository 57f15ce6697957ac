#include "learner/backtest/backtest.h"

#include <algorithm>

#include "base/strings.h"
#include "base/yaml/yaml.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "config/site/site_rules.h"
#include "store/state_lock.h"

namespace riddle {
namespace {

Json counts_json(const Backtest::Counts& counts) {
  return {{"messages", counts.messages},
          {"triggered", counts.triggered},
          {"changed", counts.changed},
          {"mended", counts.mended},
          {"broken", counts.broken}};
}

Json backtest_json(const Backtest& result) {
  const auto treatment = [](const Backtest::Treatment& one) {
    return Json{{"label", one.label}, {"action", to_string(one.action)}};
  };
  Json json = {{"kept", counts_json(result.kept)},
               {"labelled", Json::object()},
               {"examples", Json::array()}};
  for (const auto& [label, counts] : result.labelled) json["labelled"][label] = counts_json(counts);
  for (const Backtest::Example& one : result.examples) {
    json["examples"].push_back({{"source", one.source},
                                {"truth", one.truth},
                                {"from", one.from},
                                {"subject", one.subject},
                                {"old", treatment(one.before)},
                                {"new", treatment(one.after)}});
  }
  return json;
}

std::string backtest_text(const Backtest& result) {
  std::vector<std::vector<std::string>> rows{
      {"", "Messages", "Triggered", "Changed", "Now right", "Now wrong"}};
  const auto add = [&](const std::string& name, const Backtest::Counts& counts) {
    rows.push_back({name});
    for (const std::size_t count :
         {counts.messages, counts.triggered, counts.changed, counts.mended, counts.broken})
      rows.back().push_back(std::to_string(count));
  };
  add("Kept in the journal", result.kept);
  rows.back().resize(4);
  for (const auto& [label, counts] : result.labelled) add("Labelled " + label, counts);
  std::string text = table(rows, ~1U);
  for (const auto& [source, truth, from, subject, before, after] : result.examples) {
    if (before == after) continue;
    text += printable(fmt::format("  {}: {} ({}) -> {} ({}): {}", source, before.label,
                                  to_string(before.action), after.label, to_string(after.action),
                                  subject)) +
            "\n";
  }
  return text;
}

class BacktestCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.text({"DRAFT", "FILE", "A rule file; it goes before the learned one"}, draft_);
    config_.declare(arguments);
    arguments.text({"--instead-of", "FILE", "The draft takes the place of this rule file"},
                   replaced_);
    arguments.list(
        {"--rule", "ID", "Count the hits of this rule, not the draft's; may be repeated"}, ids_);
    arguments.count({"-n,--limit", "N", "Of the copies, and of each label, take the newest (5000)"},
                    1, 10'000'000, limit_);
    arguments.flag("--json", "Print the result as JSON", json_);
    threads_.declare(arguments);
    arguments.examples(
        "  riddle backtest wave.yaml\n"
        "  riddle backtest draft.yaml --instead-of /etc/riddle/local.yaml\n"
        "  riddle backtest --rule overdue-invoice\n\n"
        "It reads the journal's copies, retrain.mailboxes and the marks, and changes nothing.");
  }

  int run() override {
    if (draft_.empty() && (ids_.empty() || !replaced_.empty()))
      throw UsageError("name a draft, or only a --rule");
    const Settings settings = load_settings(config_.path());
    const SiteJudge before(settings, load_site_rules(settings));
    std::optional<SiteJudge> with_draft;
    if (!draft_.empty()) put_draft_in(settings, before, with_draft);
    const SiteJudge& after = with_draft ? *with_draft : before;
    act_as_owner(settings.state, settings.process.user);
    const Backtest result =
        run_backtest(settings, before, after, {watched_in(after), limit_, threads_.count()});
    print(json_ ? json_line(backtest_json(result)) : backtest_text(result));
    return tell_of_skipped({.failures = result.warnings});
  }

 private:
  void put_draft_in(Settings settings, const SiteJudge& site, std::optional<SiteJudge>& judge) {
    const std::vector<std::string> known = all_rule_files(settings);
    const auto replaced = std::ranges::find_if(known, [&](const std::string& path) {
      return is_same_place(path, replaced_.empty() ? draft_ : replaced_);
    });
    if (replaced == known.end() && !replaced_.empty())
      fail_at(replaced_, "the settings do not name this rule file");
    drafts_path_ = replaced == known.end() ? draft_ : *replaced;
    if (replaced == known.end()) add_to_policies(draft_, settings);
    const std::span<const RuleSet> sets = site.matcher().sets();
    RuleSet draft = parse_rules(read_text_file(draft_, kMaxYamlMegabytes), drafts_path_);
    judge.emplace(settings, with_rule_file(settings, {sets.begin(), sets.end()}, std::move(draft)));
  }

  std::vector<const Rule*> watched_in(const SiteJudge& site) const {
    std::vector<const Rule*> rules;
    for (const auto& [rule, set, root] : site.matcher().rules()) {
      if ((draft_.empty() || set->path == drafts_path_) &&
          (ids_.empty() || std::ranges::count(ids_, rule->id) != 0))
        rules.push_back(rule);
    }
    for (const std::string& id : ids_) {
      if (std::ranges::count(rules, id, &Rule::id) == 0) fail("there is no rule {}", in_quotes(id));
    }
    return rules;
  }

  ConfigOption config_;
  ThreadsOption threads_;
  std::string draft_;
  std::string replaced_;
  /// The one that it has among the site's files.
  std::string drafts_path_;
  std::vector<std::string> ids_;
  std::size_t limit_ = 5000;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_backtest() { return std::make_unique<BacktestCommand>(); }

}  // namespace riddle
