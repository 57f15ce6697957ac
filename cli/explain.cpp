#include "rules/explain/explain.h"

#include "base/strings.h"
#include "cli/options/filter.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

using Kind = Expression::Kind;
using CompiledRule = Matcher::CompiledRule;

constexpr std::size_t kVotesShown = 10;
constexpr auto kTruthNames = std::to_array<std::string_view>({"no", "unknown", "yes"});

std::string heading_of(const Expression& expression) {
  if (expression.kind == Kind::condition) return to_sentence(expression.condition);
  if (expression.kind == Kind::negation) return "not";
  return expression.kind == Kind::all ? "all of" : "any of";
}

std::string evidence_text(const Finding& finding) {
  if (const auto& found = finding.evidence) {
    return printable(found->before) + "«" + printable(found->match) + "»" + printable(found->after);
  }
  if (finding.expression->kind != Kind::condition || finding.truth == Truth::yes) return {};
  if (finding.truth == Truth::unknown) return "stored mail has no envelope; see --help to give one";
  std::vector<std::string> values;
  for (const std::string& value : finding.instead) values.push_back(in_quotes(value));
  return values.empty() ? "the message has no such field" : "found " + join(values, ", ");
}

std::string finding_text(const Finding& finding, const std::string& indent) {
  const std::string evidence = evidence_text(finding);
  std::string text =
      fmt::format("{}[{}] {}{}\n", indent, kTruthNames[static_cast<std::size_t>(finding.truth)],
                  heading_of(*finding.expression), evidence.empty() ? "" : ": " + evidence);
  for (const Finding& child : finding.children) text += finding_text(child, indent + "  ");
  return text;
}

Json truth_json(Truth truth) {
  return truth == Truth::unknown ? Json() : Json(truth == Truth::yes);
}

Json finding_json(const Finding& finding) {
  Json json = {{"condition", heading_of(*finding.expression)},
               {"holds", truth_json(finding.truth)}};
  if (const auto& found = finding.evidence) {
    json["matched"] = found->match;
    json["context"] = found->before + found->match + found->after;
  }
  if (!finding.instead.empty()) json["found"] = finding.instead;
  for (const Finding& child : finding.children) json["conditions"].push_back(finding_json(child));
  return json;
}

// One message's explanation, in both forms.
class Explanation {
 public:
  Explanation(const Matcher& matcher, const Scan& scan, const FieldValues& values,
              std::string tagged)
      : matcher_(matcher),
        explainer_(matcher, scan, values),
        verdict_(scan.final_verdict()),
        tagged_(std::move(tagged)) {}

  void add_triggered(bool all) {
    for (const Side& side : sides_of(verdict_, all ? SIZE_MAX : kVotesShown)) {
      for (const Rule* rule : side.strongest) add(*rule);
      if (side.weaker_rules == 0) continue;
      text_ += fmt::format("  … and {} weaker; see --all. They vote {} for {}.\n",
                           side.weaker_rules, votes_text(side.weaker_votes), side.label);
    }
    for (const Rule* rule : verdict_.shadow) add(*rule);
  }

  void add(const Rule& rule) {
    const RuleSet& set = *std::ranges::find(matcher_.rules(), &rule, &CompiledRule::rule)->set;
    const Finding finding = explainer_.explain(rule);
    const std::string role = role_of(rule, set, finding);
    text_ +=
        fmt::format("  rule {} ({}:{}) {}\n", rule.id, printable(set.path), rule.where.line, role);
    if (!rule.description.empty()) text_ += "    # " + printable(trim(rule.description)) + "\n";
    Json entry = {{"id", rule.id},
                  {"file", set.path},
                  {"line", rule.where.line},
                  {"label", rule.label},
                  {"triggers", truth_json(finding.truth)},
                  {"role", role}};
    if (set.mode == Mode::vote) entry["vote"] = vote_of(rule, set);
    if (set.normalize_to) entry["weight"] = set.vote_of(rule);
    for (const Finding& child : finding.children) {
      text_ += finding_text(child, "    ");
      entry["conditions"].push_back(finding_json(child));
    }
    entries_.push_back(std::move(entry));
  }

  std::string text(const std::string& source, const Settings& settings) const {
    return fmt::format("{}: {}, action {}\n{}{}{}", printable(source), verdict_.label,
                       to_string(disposition_of(verdict_, settings).action), note_on_tag(settings),
                       summary(), text_);
  }

  std::string json(const std::string& source, const Settings& settings) const {
    Json all = verdict_json(source, verdict_, settings);
    all["file"] = verdict_.set == nullptr ? Json() : Json(verdict_.set->path);
    if (verdict_.set != nullptr && verdict_.set->normalize_to) all["scale"] = verdict_.scale();
    if (!tagged_.empty()) all["tagged"] = tagged_;
    all["explanation"] = entries_;
    return json_line(all);
  }

 private:
  std::string note_on_tag(const Settings& settings) const {
    if (tagged_.empty() || tagged_ == verdict_.label) return {};
    return fmt::format(
        "  note: its {} header says {}. The rules have changed since, or the envelope or another "
        "recipient decided then.{}\n",
        kVerdictHeader, printable(truncate(tagged_, 64)),
        settings.actions.empty() ? " A subject prefix is left out only with --config." : "");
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
    for (const Finding& child : finding.children) {
      if (child.truth == finding.truth && child.truth != Truth::yes) {
        return fmt::format("does not trigger; it {} at: {}",
                           child.truth == Truth::no ? "fails" : "cannot be judged",
                           to_sentence(*child.expression));
      }
    }
    if (rule.shadow) return fmt::format("would say {}, but is a shadow rule", rule.label);
    if (set.mode == Mode::vote && (verdict_.set == nullptr || &set <= verdict_.set)) {
      return fmt::format("votes {} for {}", vote_of(rule, set), rule.label);
    }
    if (!verdict_.rules.empty() && verdict_.rules.front() == &rule) return "decides " + rule.label;
    return fmt::format("triggers, but {} comes first", &set == verdict_.set
                                                           ? "rule " + verdict_.rules.front()->id
                                                           : printable(verdict_.set->path));
  }

  const Matcher& matcher_;
  Explainer explainer_;
  Verdict verdict_;
  std::string tagged_;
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
    arguments.flag("--all", "Show every vote, not only the ten strongest of each side", all_);
    arguments.flag("--json", "Print a line of JSON for each message", json_);
    declare_envelope(arguments, envelope_);
    arguments.examples(
        "  riddle explain --config riddle.yaml message.eml\n"
        "  riddle explain --rules local.yaml --rule webmail-phish message.eml");
  }

  int run() override {
    const Filter filter(site_.settings_with_rules(), envelope_);
    const std::vector<const Rule*> asked = find_asked(filter.matcher);
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      const Scan scan = filter.scan(message.bytes);
      const FieldValues values = read_fields(message.bytes, filter.reading);
      Explanation explanation(filter.matcher, scan, values, tagged_label(message.bytes));
      for (const Rule* rule : asked) explanation.add(*rule);
      if (asked.empty()) explanation.add_triggered(all_ || json_);
      return [text = json_ ? explanation.json(message.source, filter.settings)
                           : explanation.text(message.source, filter.settings)] { print(text); };
    };
    return tell_of_skipped(read_mailboxes(mail_.mailboxes(), mail_.threads(), handle));
  }

 private:
  std::vector<const Rule*> find_asked(const Matcher& matcher) const {
    std::vector<const Rule*> found;
    for (const std::string& id : asked_) {
      std::vector<std::string_view> others;
      for (const CompiledRule& compiled : matcher.rules()) {
        if (compiled.rule->id == id) found.push_back(compiled.rule);
        if (compiled.rule->id != id) others.emplace_back(compiled.rule->id);
      }
      if (others.size() < matcher.rules().size()) continue;
      fail("there is no rule {}{}", in_quotes(id),
           closest(id, others).empty() ? "" : suggest(id, others));
    }
    return found;
  }

  SiteOptions site_;
  MailOptions mail_;
  Envelope envelope_;
  std::vector<std::string> asked_;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_explain() { return std::make_unique<Explain>(); }

}  // namespace riddle
