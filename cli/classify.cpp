#include "base/strings.h"
#include "cli/options/dns_option.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

// Settings that use no points, policies or lists keep the five columns that scripts know.
std::string later_columns(const Verdict& verdict, const Filter& filter) {
  const bool is_plain =
      !filter.uses_points() && filter.policy.name.empty() && filter.settings.sender_lists.empty();
  if (is_plain) return {};
  const auto or_dash = [](const std::string& text) { return text.empty() ? "-" : printable(text); };
  return fmt::format("\t{:.2f}\t{}\t{}", verdict.points.total(), or_dash(filter.policy.name),
                     or_dash(filter.reading.recipient));
}

std::string text_line(const std::string& source, const Verdict& verdict, const Filter& filter) {
  constexpr std::size_t kRulesShown = 3;
  const std::vector<std::string_view> ids = verdict.reasons();
  const std::size_t shown = std::min(ids.size(), kRulesShown);
  std::string rules = shown == 0 ? "(default)" : join(std::span(ids).first(shown), ",");
  if (ids.size() > shown) rules += fmt::format(",+{}", ids.size() - shown);
  return fmt::format("{}\t{}\t{}\t{:.2f}\t{}{}\n", printable(source), verdict.label,
                     to_string(disposition_of(verdict, filter.policy).action), verdict.lead(),
                     rules, later_columns(verdict, filter));
}

class Classify : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_rules(arguments);
    mail_.declare_paths(arguments);
    arguments.flag("--json", "Print a line of JSON for each message", json_);
    dns_.declare(arguments);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle classify --rules local.yaml --rules learned.yaml ~/Maildir\n"
        "  riddle classify --config riddle.yaml --client-ip 192.0.2.7 --json message.eml\n\n"
        "Each line has the source, label, action, score and rules, with tabs between them. "
        "Where the settings use points, policies or sender lists, the points, the policy and, of "
        "several, the recipient follow.");
  }

  int run() override {
    const Settings settings = site_.settings_with_rules();
    const std::deque<Filter> filters = filters_for(settings, envelope_);
    dns_.start(settings);
    Progress progress;
    progress.begin("Classifying");
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      const std::optional<CheckedMessage> checked = dns_.check(message.bytes, envelope_);
      std::string lines;
      std::string warning;
      for (const Filter& filter : filters) {
        const Verdict verdict =
            filter.judge(checked ? std::string_view(checked->bytes) : message.bytes).verdict;
        lines += json_ ? json_line(verdict_json(message.source, verdict, filter.policy,
                                                filter.reading.recipient))
                       : text_line(message.source, verdict, filter);
        if (!verdict.undecided.empty()) {
          warning = fmt::format("warning: {}: a regex reached a limit, so these are undecided: {}",
                                message.source, join(ids_of(verdict.undecided), ", "));
        }
      }
      return [&, lines = std::move(lines), warning = std::move(warning)] {
        print(lines);
        if (!warning.empty()) tell(warning);
        progress.step();
      };
    };
    return tell_of_skipped(read_mailboxes(mail_.mailboxes(), mail_.threads(), handle));
  }

 private:
  SiteOptions site_;
  MailOptions mail_;
  DnsOption dns_;
  Envelope envelope_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_classify() { return std::make_unique<Classify>(); }

}  // namespace riddle
