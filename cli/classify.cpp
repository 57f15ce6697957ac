#include "base/strings.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

std::string text_line(const std::string& source, const Verdict& verdict, const Settings& settings) {
  constexpr std::size_t kRulesShown = 3;
  const std::size_t shown = std::min(verdict.rules.size(), kRulesShown);
  std::string rules =
      shown == 0 ? "(default)" : join(ids_of(std::span(verdict.rules).first(shown)), ",");
  if (verdict.rules.size() > shown) rules += fmt::format(",+{}", verdict.rules.size() - shown);
  return fmt::format("{}\t{}\t{}\t{:.2f}\t{}\n", printable(source), verdict.label,
                     to_string(disposition_of(verdict, settings).action), verdict.lead(), rules);
}

class Classify : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_rules(arguments);
    mail_.declare_paths(arguments);
    arguments.flag("--json", "Print a line of JSON for each message", json_);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle classify --rules local.yaml --rules learned.yaml ~/Maildir\n"
        "  riddle classify --config riddle.yaml --client-ip 192.0.2.7 --json message.eml\n\n"
        "Each line has the source, label, action, score and rules, with tabs between them.");
  }

  int run() override {
    const Filter filter(site_.settings_with_rules(), envelope_);
    Progress progress;
    progress.begin("Classifying");
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      const Verdict verdict = filter.scan(message.bytes).final_verdict();
      std::string line = json_ ? json_line(verdict_json(message.source, verdict, filter.settings))
                               : text_line(message.source, verdict, filter.settings);
      return [&, line = std::move(line)] {
        print(line);
        progress.step();
      };
    };
    return tell_of_skipped(read_mailboxes(mail_.mailboxes(), mail_.threads(), handle));
  }

 private:
  SiteOptions site_;
  MailOptions mail_;
  Envelope envelope_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_classify() { return std::make_unique<Classify>(); }

}  // namespace riddle
