#include "base/strings.h"
#include "cli/json.h"
#include "cli/options.h"
#include "cli/output.h"
#include "rules/classify.h"
#include "rules/rule_diff.h"
#include "rules/rule_loader.h"
#include "rules/rule_writer.h"

namespace riddle {
namespace {

// One of the two things compared.
struct Side {
  Side(const std::string& path, const SiteOptions& site, const Envelope& envelope)
      : settings(settings_of(path, site)),
        reading{settings.parser, envelope},
        matcher(load_rules(settings.rules)) {}

  static Settings settings_of(const std::string& path, const SiteOptions& site) {
    if (is_settings_file(path)) return load_settings(path);
    Settings settings = site.settings();
    settings.rules = {path};
    return settings;
  }

  Json judge(const StoredMessage& message) const {
    Json verdict =
        verdict_json("", scan_message(matcher, message.bytes, reading).final_verdict(), settings);
    return {
        {"label", verdict["label"]}, {"action", verdict["action"]}, {"rules", verdict["rules"]}};
  }

  Settings settings;
  Reading reading;
  Matcher matcher;
};

std::string changes_text(const std::vector<Change>& changes, std::string_view indent) {
  const auto shown = [](const std::string& value) { return value.empty() ? "(none)" : value; };
  std::string text;
  for (const auto& [key, before, after] : changes) {
    text += fmt::format("{}{}: {} -> {}\n", indent, key, shown(before), shown(after));
  }
  return text;
}

std::string diff_text(const RuleDiff& diff) {
  std::string text = changes_text(diff.settings, "");
  for (const auto& [word, rules] : {std::pair{"added", &diff.added}, {"removed", &diff.removed}}) {
    for (const Rule* rule : *rules) {
      text += fmt::format("{} {}: if {} then {}\n", word, rule->id, to_sentence(rule->when),
                          rule->label);
    }
  }
  for (const auto& [rule, changes] : diff.changed) {
    text += fmt::format("changed {}:\n{}", rule->id, changes_text(changes, "  "));
  }
  if (diff.empty()) return "The rules are the same.\n";
  return fmt::format("{}{} added, {} removed, {} changed\n", text,
                     count_of(diff.added.size(), "rule"), diff.removed.size(), diff.changed.size());
}

Json changes_json(const std::vector<Change>& changes) {
  Json json = Json::object();
  for (const auto& [key, before, after] : changes) json[key] = {{"old", before}, {"new", after}};
  return json;
}

Json diff_json(const RuleDiff& diff) {
  Json changed = Json::array();
  for (const auto& [rule, changes] : diff.changed)
    changed.push_back({{"id", rule->id}, {"changes", changes_json(changes)}});
  return {{"settings", changes_json(diff.settings)},
          {"added", ids_of(diff.added)},
          {"removed", ids_of(diff.removed)},
          {"changed", changed}};
}

std::string verdict_text(const Json& verdict) {
  const Json& rules = verdict["rules"];
  return fmt::format("{} ({}; {})", verdict["label"].get<std::string>(),
                     verdict["action"].get<std::string>(),
                     rules.empty() ? "default" : rules.front().get<std::string>());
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
    const Side before(old_path_, site_, envelope_);
    const Side after(new_path_, site_, envelope_);
    const RuleDiff diff = diff_rules(before.matcher.sets(), after.matcher.sets());

    Json changed = Json::array();
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      Json pair = {{"source", message.source},
                   {"old", before.judge(message)},
                   {"new", after.judge(message)}};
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
      print(diff_text(diff));
      if (mail_.has_paths()) {
        print(fmt::format("\nThe verdict changes for {} of {}.\n", changed.size(),
                          count_of(report.messages, "message")));
      }
      for (const Json& one : changed) {
        print(fmt::format("  {}: {} -> {}\n", printable(one["source"].get<std::string>()),
                          verdict_text(one["old"]), verdict_text(one["new"])));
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
