#include "learner/retrain/binding.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/strings.h"
#include "config/site/site_judge.h"
#include "config/site/site_rules.h"
#include "learner/retrain/narrow_rule.h"
#include "learner/retrain/pins.h"
#include "learner/retrain/standing_marks.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"
#include "rules/match/classify.h"

namespace riddle {
namespace {

// A message that comes again comes by other hosts, which have votes too.
constexpr double kSafeLead = 1;
// Spam gets less, since more points could have it rejected.
constexpr double kLeadForHam = 5;
constexpr double kLeadForSpam = 2.5;

// A file that does not load is left out here, and `retrain` warns of it.
std::vector<RuleSet> site_rules_with(const Settings& settings, const RuleSet& learned) {
  std::vector<RuleSet> sets;
  for (const std::string& path : all_rule_files(settings)) {
    LoadReport report;
    RuleSet set =
        is_learned_file(settings, path) ? learned : load_site_file(settings, path, report);
    set.path = path;
    set.is_learned |= is_learned_file(settings, path);
    if (report.diagnostics.errors() == 0) sets.push_back(std::move(set));
  }
  return sets;
}

SiteJudge site_or_learned_alone(Settings settings, const RuleSet& learned) {
  try {
    return {settings, site_rules_with(settings, learned)};
  } catch (const Error&) {
    settings.rules = {settings.retrain.output};
    for (PolicySettings& policy : settings.policies) policy.rules.reset();
    return {settings, site_rules_with(settings, learned)};
  }
}

// How far a vote is from giving the label, once point rules and the threshold have had their say.
double shortfall_of(const Verdict& vote, const std::string& label, double of_rules,
                    double threshold) {
  const double past_threshold = kSpamPoints + vote.lead_of(kSpam) + of_rules - threshold;
  return std::max(-vote.lead_of(label), label == kSpam ? -past_threshold : past_threshold);
}

std::string why_not(const Verdict& verdict, const Policy& policy) {
  if (verdict.set != nullptr && !verdict.set->is_learned && !verdict.rules.empty()) {
    return fmt::format("the rule \"{}\" ({}:{}) goes first, and makes it {}",
                       verdict.rules.front()->id, printable(verdict.set->path),
                       verdict.rules.front()->where.line, verdict.label);
  }
  if (policy.rules.empty()) return fmt::format("the policy \"{}\" has no rules", policy.name);
  const std::string reason = why_no_rule_decides(verdict);
  return reason.empty()
             ? fmt::format("the rule \"{}\" makes it {}", verdict.rules.front()->id, verdict.label)
             : reason;
}

}  // namespace

void add_narrow_rules(const Settings& settings, std::span<const Mark> marks,
                      const std::set<std::string>& too_wide, unsigned threads, RuleSet& learned) {
  std::erase_if(learned.rules, [&](const Rule& rule) {
    return is_narrow_rule(rule) && std::ranges::count(settings.retrain.pinned_rules, rule.id) == 0;
  });
  if (marks.empty()) return;
  const SiteJudge site = site_or_learned_alone(settings, learned);
  const Matcher alone({learned});
  const Reading reading{settings.parser};
  struct Choice {
    Rule usual;
    Rule by_id;
    std::string digest;
    bool is_admins;
    bool is_needed;
  };
  std::vector<Choice> choices;
  // For each digest, the labels that anybody has given it, and those that admins have.
  std::map<std::string, std::set<std::string>> labels;
  std::map<std::string, std::set<std::string>> admins_labels;
  read_marks(marks, threads, [&](const Mark& mark, const StoredMessage& message) -> Delivery {
    const Verdict verdict = scan_message(alone, message.bytes, reading).final_verdict();
    const SiteJudge::Result judged = site.judge(message.bytes, envelope_in_headers(message.bytes));
    const Verdict& in_site = judged.verdict;
    const FieldValues fields = read_fields(message.bytes, reading);
    Choice choice{
        narrow_rule_for(mark, fields, false), narrow_rule_for(mark, fields, true),
        join(fields.of({FieldKind::digest}), ""), mark.is_admins,
        verdict.label != mark.label || (in_site.label != mark.label && in_site.is_tipped())};
    if (learned.mode == Mode::vote) {
      const double shortfall = shortfall_of(verdict, mark.label, in_site.points.of_rules,
                                            judged.policy->thresholds.spam);
      choice.is_needed |= shortfall > -kSafeLead && learned.weighting == Weighting::weight;
      const double vote =
          std::max(shortfall, -kSafeLead) + (mark.label == kHam ? kLeadForHam : kLeadForSpam);
      choice.usual.weight = choice.by_id.weight =
          std::ceil(vote / scale_of_votes(learned.normalize_to, verdict.voters + 1));
    }
    return [&, choice = std::move(choice)] {
      labels[choice.digest].insert(mark.label);
      if (mark.is_admins) admins_labels[choice.digest].insert(mark.label);
      if (choice.is_needed) choices.push_back(choice);
    };
  });

  std::vector<Rule> narrow;
  std::set<std::string> written;
  for (const Choice& choice : choices) {
    const std::string against(choice.usual.label == kHam ? kSpam : kHam);
    if (!choice.is_admins && admins_labels[choice.digest].contains(against)) continue;
    const bool needs_id = too_wide.contains(choice.usual.id) || labels[choice.digest].size() > 1;
    const Rule& rule = needs_id ? choice.by_id : choice.usual;
    const auto is_named_in = [&](const std::vector<std::string>& ids) {
      return std::ranges::count(ids, rule.id) != 0;
    };
    if (is_named_in(settings.retrain.veto_rules) || is_named_in(settings.retrain.pinned_rules))
      continue;
    // Copies of one text must not add up their votes.
    if (written.insert(rule.label + to_sentence(rule.when)).second) narrow.push_back(rule);
  }
  pin(narrow, learned);
}

MarksKept check_marks(const Settings& settings, std::span<const Mark> marks, const RuleSet& learned,
                      unsigned threads) {
  MarksKept kept{marks.size(),
                 static_cast<std::size_t>(std::ranges::count_if(learned.rules, is_narrow_rule))};
  if (marks.empty()) return kept;
  const SiteJudge site = site_or_learned_alone(settings, learned);
  const auto failures =
      read_marks(marks, threads, [&](const Mark& mark, const StoredMessage& message) -> Delivery {
        const SiteJudge::Result judged =
            site.judge(message.bytes, envelope_in_headers(message.bytes));
        if (judged.verdict.label == mark.label) return nullptr;
        return [&, reason = why_not(judged.verdict, *judged.policy)] {
          kept.not_honoured.push_back(fmt::format("the mark {} as {} is not honoured: {}",
                                                  id_text(mark.id), mark.label, reason));
        };
      });
  kept.not_honoured.insert(kept.not_honoured.end(), failures.begin(), failures.end());
  return kept;
}

}  // namespace riddle
