#include "rules/explain/explain.h"

#include "base/strings.h"
#include "cli/options/dns_option.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/check_output.h"
#include "cli/output/finding_output.h"
#include "cli/output/output.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

using CompiledRule = Matcher::CompiledRule;

constexpr std::size_t kVotesShown = 10;

std::string points_text(const Verdict& verdict, const Thresholds& thresholds) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [what, points] : sources_of_points(verdict)) {
    if (points != 0 || !what.starts_with("rule "))
      rows.push_back({"  ", fmt::format("{:+}", points), what});
  }
  if (rows.empty()) return {};
  return fmt::format("  points: {}; {}\n{}", verdict.points.total(),
                     verdict.points.are_overruled ? "no threshold applies"
                                                  : "thresholds: " + to_string(thresholds),
                     table(rows, 0b10));
}

// One message's explanation, in both forms.
class Explanation {
 public:
  Explanation(const Filter& filter, const Judged& judged, const FieldValues& values,
              std::string tagged, const std::vector<DnsCheck>* checks)
      : filter_(filter),
        explainer_(filter.matcher, judged.truths, values),
        verdict_(judged.verdict),
        values_(values),
        tagged_(std::move(tagged)),
        checks_(checks) {}

  void add_triggered(bool all) {
    is_abridged_ = !all;
    for (const Side& side : sides_of(verdict_, all ? SIZE_MAX : kVotesShown)) {
      for (const Rule* rule : side.strongest) add(*rule);
      if (side.weaker_rules == 0) continue;
      text_ += fmt::format("  … and {} weaker; see --all. They vote {} for {}.\n",
                           side.weaker_rules, votes_text(side.weaker_votes), side.label);
    }
    std::vector<std::string_view> without_points;
    for (const Rule* rule : verdict_.point_rules) {
      all || rule->points != 0 ? add(*rule) : without_points.push_back(rule->id);
    }
    if (!without_points.empty())
      text_ += fmt::format("  With 0 points: {}; see --all.\n", join(without_points, ", "));
    for (const Rule* rule : verdict_.shadow) add(*rule);
    for (const Rule* rule : verdict_.undecided) add(*rule);
  }

  void add(const Rule& rule) {
    const RuleSet& set = set_of(rule, filter_.matcher.sets());
    Finding finding = explainer_.explain(rule);
    const std::string role = role_of(rule, set, finding);
    if (is_abridged_) {
      abridge(finding, explained_);
      explained_.insert(rule.id);
    }
    text_ +=
        fmt::format("  rule {} ({}:{}) {}\n", rule.id, printable(set.path), rule.where.line, role);
    if (!rule.description.empty()) text_ += "    # " + printable(trim(rule.description)) + "\n";
    Json entry = {{"id", rule.id},
                  {"file", set.path},
                  {"line", rule.where.line},
                  {"label", rule.points ? Json() : Json(rule.label)},
                  {"triggers", truth_json(finding.truth)},
                  {"role", role}};
    if (rule.points) {
      entry["points"] = *rule.points;
    } else if (set.mode == Mode::vote) {
      entry["vote"] = vote_of(rule, set);
      if (set.normalize_to) entry["weight"] = set.vote_of(rule);
    }
    for (const Finding& child : finding.children) {
      text_ += finding_text(child, "    ");
      entry["conditions"].push_back(finding_json(child));
    }
    entries_.push_back(std::move(entry));
  }

  std::string text(const std::string& source) const {
    const std::string& recipient = filter_.reading.recipient;
    return fmt::format("{}{}: {}, action {}\n{}{}{}{}{}{}", printable(source),
                       recipient.empty() ? "" : " for " + printable(recipient), verdict_.label,
                       to_string(disposition_of(verdict_, filter_.policy).action), note_on_policy(),
                       note_on_tag(), results_text(), summary(),
                       points_text(verdict_, filter_.policy.thresholds), text_);
  }

  std::string json(const std::string& source) const {
    Json all = verdict_json(source, verdict_, filter_.policy, filter_.reading.recipient);
    all["point_sources"] = Json::array();
    for (const auto& [what, points] : sources_of_points(verdict_)) {
      all["point_sources"].push_back({{"source", what}, {"points", points}});
    }
    all["file"] = verdict_.set == nullptr ? Json() : Json(verdict_.set->path);
    if (verdict_.set != nullptr && verdict_.set->normalize_to) all["scale"] = verdict_.scale();
    if (!tagged_.empty()) all["tagged"] = tagged_;
    if (checks_ != nullptr) all["checks"] = checks_json(*checks_);
    for (const auto& [field, values] : results()) all["results"][std::string(field)] = values;
    all["explanation"] = entries_;
    return json_line(all);
  }

 private:
  std::string note_on_policy() const {
    std::string text = filter_.policy.name.empty() ? "" : "  policy: " + filter_.policy.name + "\n";
    if (const std::vector<std::string>& others = filter_.undecided_policies; !others.empty()) {
      text += fmt::format(
          "  note: whether {}{} holds instead depends on more of the envelope, such as --rcpt or "
          "--auth-user ''\n",
          others.front(), others.size() > 1 ? " or a later policy" : "");
    }
    if (has_sender_lists(filter_.settings) && filter_.reading.envelope.recipients.empty()) {
      text += "  note: sender lists count only with --rcpt\n";
    }
    return text;
  }

  std::vector<std::pair<std::string_view, std::vector<std::string>>> results() const {
    using enum FieldKind;
    std::vector<std::pair<std::string_view, std::vector<std::string>>> found;
    for (const FieldKind kind : {auth_spf, auth_dkim, auth_dmarc, from_verified, listed}) {
      if (!values_.of({kind}).empty()) found.emplace_back(info(kind).name, values_.of({kind}));
    }
    return found;
  }

  std::string results_text() const {
    if (checks_ != nullptr) return checks_text(*checks_);
    std::vector<std::string> parts;
    for (const auto& [field, values] : results())
      parts.push_back(fmt::format("{} {}", field, join(values, ", ")));
    if (!parts.empty()) return printable("  from its headers: " + join(parts, "; ")) + "\n";
    return filter_.settings.dns.is_used()
               ? "  note: its headers have no results of DNS; --dns asks now\n"
               : "";
  }

  std::string note_on_tag() const {
    if (tagged_.empty() || tagged_ == verdict_.label) return {};
    return fmt::format(
        "  note: its {} header says {}. The rules have changed since, or the envelope or another "
        "recipient decided then.{}\n",
        kVerdictHeader, printable(truncate(tagged_, 64)),
        filter_.settings.parser.own_tags.empty()
            ? " A subject prefix is left out only with --config."
            : "");
  }

  std::string summary() const {
    std::vector<std::string> totals;
    for (const Side& side : sides_of(verdict_, 0)) {
      if (!side.total) continue;
      totals.push_back(fmt::format("{} {}{}", side.label, *side.total,
                                   side.bias ? fmt::format(" (bias {})", *side.bias) : ""));
    }
    std::string text =
        totals.empty()
            ? ""
            : fmt::format("  vote in {}: {}\n", printable(verdict_.set->path), join(totals, ", "));
    for (const std::string& remark :
         {how_votes_are_scaled(verdict_), why_no_rule_decides(verdict_)}) {
      if (!remark.empty()) text += "  " + remark + "\n";
    }
    return text;
  }

  double vote_of(const Rule& rule, const RuleSet& set) const {
    return &set == verdict_.set ? verdict_.vote_of(rule) : set.vote_of(rule);
  }

  std::string role_of(const Rule& rule, const RuleSet& set, const Finding& finding) const {
    if (!finding.expired_after.empty())
      return "does not trigger; it expired after " + finding.expired_after;
    for (const Finding& child : finding.children) {
      if (child.truth == finding.truth && child.truth != Truth::yes) {
        return fmt::format("does not trigger; it {} at: {}",
                           child.truth == Truth::no ? "fails" : "cannot be judged",
                           to_sentence(*child.expression));
      }
    }
    if (rule.shadow)
      return fmt::format("would {} {}, but is a shadow rule", rule.points ? "give" : "say",
                         consequence_of(rule));
    if (rule.points) return "gives " + consequence_of(rule);
    if (verdict_.listed) return "triggers, but the sender list comes first";
    if (set.mode == Mode::vote && (verdict_.set == nullptr || &set <= verdict_.set)) {
      return fmt::format("votes {} for {}", vote_of(rule, set), rule.label);
    }
    if (!verdict_.rules.empty() && verdict_.rules.front() == &rule) return "decides " + rule.label;
    return fmt::format("triggers, but {} comes first", &set == verdict_.set
                                                           ? "rule " + verdict_.rules.front()->id
                                                           : printable(verdict_.set->path));
  }

  const Filter& filter_;
  Explainer explainer_;
  const Verdict& verdict_;
  const FieldValues& values_;
  std::string tagged_;
  /// Null unless DNS was asked.
  const std::vector<DnsCheck>* checks_;
  bool is_abridged_ = false;
  std::set<std::string> explained_;
  std::string text_;
  Json entries_ = Json::array();
};

class Explain : public Command {
 public:
  void declare(Arguments& arguments) override {
    site_.declare_rules(arguments);
    mail_.declare_paths(arguments);
    arguments.list(
        {"--rule", "ID", "Explain this rule, also if it does not trigger; may be repeated"},
        asked_);
    arguments.flag("--all", "Show every vote and every condition, not only those that matter most",
                   all_);
    arguments.flag("--json", "Print a line of JSON for each message", json_);
    dns_.declare(arguments);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle explain --config riddle.yaml message.eml\n"
        "  riddle explain --config riddle.yaml --rcpt jo@example.org message.eml\n"
        "  riddle explain --config riddle.yaml --dns --client-ip 192.0.2.7 message.eml\n"
        "  riddle explain --rules local.yaml --rule webmail-phish message.eml");
  }

  int run() override {
    const Settings settings = site_.settings_with_rules();
    const std::deque<Filter> filters = filters_for(settings, envelope_);
    dns_.start(settings);
    for (const std::string& id : asked_) require_rule(id, filters);
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      const std::optional<CheckedMessage> checked = dns_.check(message.bytes, envelope_);
      std::string text;
      for (const Filter& filter : filters) text += explain(message, checked, filter);
      return [text = std::move(text)] { print(text); };
    };
    return tell_of_skipped(read_mailboxes(mail_.mailboxes(), mail_.threads(), handle));
  }

 private:
  static void require_rule(const std::string& id, const std::deque<Filter>& filters) {
    std::vector<std::string_view> ids;
    for (const Filter& filter : filters) {
      for (const CompiledRule& compiled : filter.matcher.rules())
        ids.emplace_back(compiled.rule->id);
    }
    if (std::ranges::count(ids, id) != 0) return;
    const std::string& policy = filters.front().policy.name;
    fail("there is no rule {}{}{}", in_quotes(id), policy.empty() ? "" : " in the policy " + policy,
         closest(id, ids).empty() ? "" : suggest(id, ids));
  }

  std::string explain(const StoredMessage& message, const std::optional<CheckedMessage>& checked,
                      const Filter& filter) const {
    const std::string_view bytes = checked ? std::string_view(checked->bytes) : message.bytes;
    const Judged judged = filter.judge(bytes);
    const FieldValues values = read_fields(bytes, filter.reading, filter.matcher.has_byte_fields());
    Explanation explanation(filter, judged, values, tagged_label(bytes),
                            checked ? &checked->checks : nullptr);
    for (const std::string& id : asked_) {
      for (const CompiledRule& compiled : filter.matcher.rules()) {
        if (compiled.rule->id == id) explanation.add(*compiled.rule);
      }
    }
    if (asked_.empty()) explanation.add_triggered(all_ || json_);
    return json_ ? explanation.json(message.source) : explanation.text(message.source);
  }

  SiteOptions site_;
  MailOptions mail_;
  DnsOption dns_;
  Envelope envelope_;
  std::vector<std::string> asked_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_explain() { return std::make_unique<Explain>(); }

}  // namespace riddle
