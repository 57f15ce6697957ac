#include "base/strings.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/diff_output.h"
#include "cli/output/output.h"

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
  Json verdict = verdict_json("", filter.scan(message.bytes).final_verdict(), filter.settings);
  return {{"label", verdict["label"]}, {"action", verdict["action"]}, {"rules", verdict["rules"]}};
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
    const Filter before(settings_of(old_path_, site_), envelope_);
    const Filter after(settings_of(new_path_, site_), envelope_);
    const RuleDiff diff = diff_rules(before.matcher.sets(), after.matcher.sets());

    Json changed = Json::array();
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      Json pair = {{"source", message.source},
                   {"old", judge(before, message)},
                   {"new", judge(after, message)}};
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
