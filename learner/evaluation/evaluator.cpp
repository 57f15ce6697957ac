#include "learner/evaluation/evaluator.h"

namespace riddle {
namespace {

constexpr std::size_t kReasonsOfASide = 6;

void gather_evidence(const Finding& finding, std::vector<Excerpt>& evidence) {
  if (finding.evidence) evidence.push_back(*finding.evidence);
  for (const Finding& child : finding.children) gather_evidence(child, evidence);
}

std::string first_value(const FieldValues& values, FieldKind kind) {
  const std::vector<std::string>& all = values.of({kind});
  return all.empty() ? "" : all.front();
}

}  // namespace

Delivery Evaluator::judge(const StoredMessage& message, const std::string& truth) {
  const Judged judged = judge_message(matcher_, message.bytes, reading_);
  ScanResult result(judged);
  std::atomic<std::size_t>& room = room_[truth == kHam ? 0 : 1];
  std::optional<Mistake> mistake;
  if (result.verdict.label != truth && room > 0) {
    mistake = explain(message, judged);
    mistake->truth = truth;
  }
  return [&, result = std::move(result), mistake = std::move(mistake)] {
    scorecard_.add(message.source, truth, result.verdict);
    tally_.add(truth, result);
    if (!mistake || room == 0) return;
    --room;
    mistakes_.push_back(*mistake);
  };
}

Mistake Evaluator::explain(const StoredMessage& message, const Judged& judged) const {
  const Verdict& verdict = judged.verdict;
  const FieldValues values = read_fields(message.bytes, reading_);
  Mistake mistake{.source = message.source,
                  .label = std::string(verdict.label),
                  .score = scorecard_.score_of(verdict),
                  .from = first_value(values, FieldKind::from),
                  .subject = first_value(values, FieldKind::subject),
                  .why_no_rule_decides = why_no_rule_decides(verdict),
                  .how_votes_are_scaled = how_votes_are_scaled(verdict)};
  if (scorecard_.ranks_by_points() && !verdict.points.are_overruled) {
    mistake.points = verdict.points.total();
    mistake.sources_of_points = sources_of_points(verdict);
  }
  Explainer explainer(matcher_, judged.truths, values);
  for (const Side& side : sides_of(verdict, kReasonsOfASide)) {
    mistake.sides.push_back(
        {std::string(side.label), {}, side.weaker_rules, side.weaker_votes, side.bias, side.total});
    for (const Rule* rule : side.strongest) {
      Mistake::Reason reason{rule->id, {}, rule->when};
      if (side.total) reason.vote = verdict.vote_of(*rule);
      gather_evidence(explainer.explain(*rule), reason.evidence);
      mistake.sides.back().strongest.push_back(std::move(reason));
    }
  }
  return mistake;
}

std::vector<RuleSet> Evaluator::measured_rules() const {
  std::vector<RuleSet> sets(matcher_.sets().begin(), matcher_.sets().end());
  for (RuleId id = 0; id < matcher_.rules().size(); ++id) {
    const auto& [original, original_set, root] = matcher_.rules()[id];
    RuleSet& set = sets[original_set - matcher_.sets().data()];
    Rule& rule = set.rules[original - original_set->rules.data()];
    const Share accuracy = tally_.accuracy(id);
    rule.covered = accuracy.of;
    rule.correct = accuracy.count;
    rule.coverage = four_digits(tally_.coverage(id).value());
    rule.accuracy = four_digits(accuracy.value());
    const double vote = original_set->vote_of(*original);
    if (set.mode == Mode::vote && !rule.points && set.vote_of(rule) != vote) {
      rule.weight = vote;
      set.weighting = Weighting::weight;
    }
  }
  return sets;
}

}  // namespace riddle
