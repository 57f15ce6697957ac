#include "console/views/reason_chart.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "config/site/disposition.h"
#include "console/views/wording.h"
#include "rules/explain/explain.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"

namespace riddle::web {
namespace {

constexpr std::size_t kStrongestShown = 8;

struct Bar {
  View text;
  double points = 0;
};

double points_of(const TriggeredRule& rule) {
  if (rule.role == "points") return rule.weight;
  if (rule.role != "votes" || side_of(rule) == "other") return 0;
  return rule.label == kSpam ? rule.weight : -rule.weight;
}

View text_of(const TriggeredRule& rule) {
  // Most learned rules match just the word that they name.
  std::vector<std::string> matched = rule.matched;
  std::erase_if(matched, [&](const std::string& text) {
    return rule.conditions.ends_with(in_quotes(text)) && rule.matched.size() == 1;
  });
  return {{"rule", rule.id},
          {"words", rule_in_a_line(rule.conditions, rule.description)},
          {"matched", matched},
          {"side", side_of(rule)},
          {"role",
           rule.role == "shadow"
               ? "a shadow, with no say"
               : fmt::format("{} {}", rule.role == "votes" ? "votes for" : "decides", rule.label)}};
}

Bar bar_without_rule(const std::string& words, double points) {
  return {{{"rule", ""}, {"words", words}, {"matched", nullptr}}, points};
}

View draw_bars(std::span<const Bar> bars, double reach) {
  View rows = View::array();
  for (const auto& [text, points] : bars) {
    const double length = std::abs(points) / reach / 2;
    rows.push_back(text);
    rows.back().update({{"points", with_sign(points)},
                        {"side", points < 0 ? kHam : kSpam},
                        {"x", position(points < 0 ? 0.5 - length : 0.5)},
                        {"width", position(length)}});
  }
  return rows;
}

View draw_scale(double points, const Thresholds& thresholds) {
  std::vector<std::pair<const char*, double>> marks{{"spam", thresholds.spam}};
  for (const auto& [name, value] : {std::pair("hold", thresholds.hold),
                                    {"quarantine", thresholds.quarantine},
                                    {"reject", thresholds.reject}}) {
    if (value) marks.emplace_back(name, *value);
  }
  const double least = std::min({0.0, points, thresholds.spam});
  const double most = std::max({10.0, points, marks.back().second});
  const double margin = (most - least) / 8;
  const auto share = [&](double value) {
    return (value - least + margin) / (most - least + 2 * margin);
  };
  View view = {{"x", position(share(points))},
               {"spam_x", position(share(thresholds.spam))},
               {"spam_width", position(1 - share(thresholds.spam))},
               {"thresholds", to_string(thresholds)}};
  for (const auto& [name, value] : marks)
    view["marks"].push_back(
        {{"text", fmt::format("{} {}", name, value)}, {"x", position(share(value))}});
  return view;
}

void gather_matches(const Finding& finding, std::vector<std::string>& matched) {
  if (finding.evidence && std::ranges::count(matched, finding.evidence->match) == 0)
    matched.push_back(finding.evidence->match);
  for (const Finding& child : finding.children) gather_matches(child, matched);
}

}  // namespace

std::string_view side_of(const TriggeredRule& rule) {
  if (rule.role == "points" && rule.weight != 0) return rule.weight < 0 ? kHam : kSpam;
  if (rule.role == "shadow") return "other";
  return rule.label == kHam ? kHam : rule.label == kSpam ? kSpam : "other";
}

View reason_chart(const GivenVerdict& verdict, const Settings& settings) {
  const std::vector<Policy> policies = policies_of(settings);
  const auto policy = std::ranges::find(policies, verdict.policy, &Policy::name);
  const Thresholds& thresholds =
      policy == policies.end() ? settings.thresholds : policy->thresholds;
  View view = {{"label", label_badge(verdict.label)},
               {"total", fmt::format("{:.2f}", verdict.points)},
               {"note", as_sentence(verdict.note)},
               {"others", View::array()}};
  std::vector<Bar> bars;
  double start = verdict.points;
  for (const TriggeredRule& rule : verdict.rules) {
    start -= points_of(rule);
    if (points_of(rule) == 0 && rule.role != "points") {
      view["others"].push_back(text_of(rule));
    } else {
      bars.push_back({text_of(rule), points_of(rule)});
    }
  }
  std::ranges::stable_sort(bars, std::greater(),
                           [](const Bar& bar) { return std::abs(bar.points); });
  const auto with_points = static_cast<std::size_t>(
      std::ranges::count_if(bars, [](const Bar& bar) { return bar.points != 0; }));
  const std::span weaker = std::span(bars).subspan(std::min(with_points, kStrongestShown));
  std::vector<Bar> shown(bars.begin(), bars.end() - std::ssize(weaker));
  std::ranges::stable_sort(shown, std::greater(), &Bar::points);
  for (const bool for_spam : {true, false}) {
    std::size_t count = 0;
    double sum = 0;
    for (const Bar& bar : weaker) {
      if (bar.points == 0 || (bar.points > 0) != for_spam) continue;
      ++count;
      sum += bar.points;
    }
    if (count > 0)
      shown.push_back(bar_without_rule(
          fmt::format("{} for {}", counted(count, "weaker rule"), for_spam ? kSpam : kHam), sum));
  }
  if (std::abs(start) >= 0.005)
    shown.push_back(bar_without_rule("Where every message starts, before any rule", start));
  double reach = 1;
  for (const Bar& bar : shown) reach = std::max(reach, std::abs(bar.points));
  const bool is_final = std::ranges::count(verdict.rules, "decides", &TriggeredRule::role) != 0;
  view.update(
      {{"has_bars", !shown.empty()},
       {"bars", draw_bars(shown, reach)},
       {"has_weaker", !weaker.empty()},
       {"weaker", draw_bars(weaker, reach)},
       {"is_final", is_final},
       {"scale", shown.empty() || is_final ? View() : draw_scale(verdict.points, thresholds)}});
  return view;
}

GivenVerdict verdict_today(const SiteJudge& site, const Settings& settings,
                           std::string_view message, const Envelope& envelope) {
  const SiteJudge::Result judged = site.judge(message, envelope);
  const Verdict& verdict = judged.verdict;
  const FieldValues values =
      read_fields(message, {settings.parser, envelope}, site.matcher().has_byte_fields());
  Explainer explainer(site.matcher(), judged.truths, values);
  GivenVerdict given{
      .recipients = envelope.recipients,
      .policy = judged.policy->name,
      .label = std::string(verdict.label),
      .action = std::string(to_string(disposition_of(verdict, *judged.policy).action)),
      .points = verdict.points.total(),
      .note = why_no_rule_decides(verdict)};
  for (const auto* rules :
       {&verdict.point_rules, &verdict.rules, &verdict.against, &verdict.shadow}) {
    for (const Rule* rule : *rules) {
      const RuleSet& set = set_of(*rule, site.matcher().sets());
      const double weight = rule->can_decide() ? verdict.vote_of(*rule) : rule->points.value_or(0);
      given.rules.push_back({rule->id,
                             set.path,
                             std::string(role_of(*rule, set)),
                             rule->label,
                             weight,
                             to_sentence(rule->when),
                             {},
                             rule->description});
      gather_matches(explainer.explain(*rule), given.rules.back().matched);
    }
  }
  return given;
}

}  // namespace riddle::web
