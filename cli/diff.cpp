#include "base/strings.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/diff_output.h"
#include "cli/output/output.h"
#include "config/check/settings_diff.h"

namespace riddle {
namespace {

Settings settings_of(const std::string& path, const SiteOptions& site) {
  if (is_settings_file(path)) return load_settings(path);
  Settings settings = site.settings();
  settings.rules = {path};
  settings.retrain = {};
  return settings;
}

Json judge(const Filter& filter, const StoredMessage& message) {
  Json verdict = verdict_json("", filter.judge(message.bytes).verdict, filter.policy, "");
  Json kept;
  for (const char* key : {"label", "action", "rules", "points", "policy"}) {
    if (verdict.contains(key)) kept[key] = verdict[key];
  }
  return kept;
}

std::string verdict_text(const Json& verdict, bool with_points) {
  const Json& rules = verdict["rules"];
  return fmt::format(
      "{} ({}; {}{})", verdict["label"].get<std::string>(), verdict["action"].get<std::string>(),
      rules.empty() ? "default" : rules.front().get<std::string>(),
      with_points ? fmt::format("; {:.2f} points", verdict["points"].get<double>()) : "");
}

class Diff : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.text({"OLD", "FILE", "A rule file, or a settings file that names several", true},
                   old_path_);
    arguments.text({"NEW", "FILE", "The same, as it would be", true}, new_path_);
    mail_.declare_paths(arguments, false);
    site_.declare_settings(arguments);
    arguments.flag("--json", "Print the differences as JSON", json_);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle diff local.yaml draft.yaml\n"
        "  riddle diff local.yaml draft.yaml ~/Maildir    # and the mail whose verdict changes");
  }

  int run() override {
    const Settings old_settings = settings_of(old_path_, site_);
    const Settings new_settings = settings_of(new_path_, site_);
    const std::vector<RuleSet> old_rules = load_site_rules(old_settings);
    const std::vector<RuleSet> new_rules = load_site_rules(new_settings);
    RuleDiff diff = diff_rules(old_rules, new_rules);
    std::ranges::copy(diff_settings(old_settings, new_settings), std::back_inserter(diff.settings));

    // Each has the files of only one policy.
    std::deque<Filter> filters;
    for (const Settings* settings : {&old_settings, &new_settings}) {
      if (mail_.has_paths()) filters.emplace_back(*settings, envelope_);
    }
    Json changed = Json::array();
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      Json pair = {{"source", message.source},
                   {"old", judge(filters.front(), message)},
                   {"new", judge(filters.back(), message)}};
      const auto same = [&](const char* key) { return pair["old"][key] == pair["new"][key]; };
      if (same("label") && same("action")) return nullptr;
      return [&, pair] { changed.push_back(pair); };
    };
    const ReadReport report = read_mailboxes(mail_.mailboxes(), mail_.threads(), handle);

    if (json_) {
      Json json = diff_json(diff);
      json["messages"] = report.messages;
      json["verdicts"] = changed;
      print(json_line(json));
    } else {
      const bool with_points = std::ranges::any_of(filters, &Filter::uses_points);
      print(diff_text(diff));
      if (mail_.has_paths()) {
        print(fmt::format("\nThe verdict changes for {} of {}.\n", changed.size(),
                          count_of(report.messages, "message")));
      }
      for (const Json& one : changed) {
        print(fmt::format("  {}: {} -> {}\n", printable(one["source"].get<std::string>()),
                          verdict_text(one["old"], with_points),
                          verdict_text(one["new"], with_points)));
      }
    }
    return tell_of_skipped(report);
  }

 private:
  std::string old_path_;
  std::string new_path_;
  SiteOptions site_;
  MailOptions mail_;
  Envelope envelope_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff() { return std::make_unique<Diff>(); }

}  // namespace riddle
