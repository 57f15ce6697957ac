#include "learner/evaluation/evaluation.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kRulesKept = 5;

}  // namespace

double four_digits(double share) {
  return parse_number(fmt::format("{:.4g}", share)).value_or(share);
}

double spam_score(const Verdict& verdict) {
  const double sign = verdict.label == kSpam ? 1 : -1;
  if (verdict.set != nullptr && verdict.set->mode == Mode::vote) {
    std::optional<double> best_other;
    for (const auto& [label, total] : verdict.scores) {
      if (label != kSpam) best_other = std::max(best_other.value_or(total), total);
    }
    return verdict.score_of(kSpam) - best_other.value_or(0);
  }
  return verdict.rules.empty() ? 0 : sign * kBeyondAnyVote * (1 + verdict.score_of(verdict.label));
}

void Scorecard::add(const std::string& source, const std::string& truth, const Verdict& verdict) {
  const std::string label(verdict.label);
  ++messages_;
  labels_.insert({truth, label});
  ++confusion_[{truth, label}];
  scores_.push_back({spam_score(verdict), truth == kSpam});
  if (label == truth) return;
  Misfiled& entry = misfiled_.emplace_back(Misfiled{source, truth, label, {}, verdict.lead()});
  for (const Rule* rule : verdict.rules) {
    if (entry.rules.size() < kRulesKept) entry.rules.push_back(rule->id);
  }
}

std::size_t Scorecard::count(const std::string& truth, const std::string& label) const {
  const auto cell = confusion_.find({truth, label});
  return cell == confusion_.end() ? 0 : cell->second;
}

std::size_t Scorecard::with_truth(const std::string& truth) const {
  std::size_t total = 0;
  for (const std::string& label : labels_) total += count(truth, label);
  return total;
}

Share Scorecard::ham_lost() const {
  const std::string ham(kHam);
  return {count(ham, std::string(kSpam)), with_truth(ham)};
}

Share Scorecard::spam_caught() const {
  const Share missed = spam_missed();
  return {missed.of - missed.count, missed.of};
}

Share Scorecard::spam_missed() const {
  const std::string spam(kSpam);
  return {with_truth(spam) - count(spam, spam), with_truth(spam)};
}

std::optional<double> Scorecard::area_above_roc() const {
  std::map<double, std::array<double, 2>> by_score;
  for (const auto& [score, is_spam] : scores_) ++by_score[score][is_spam ? 1 : 0];
  double spam_below = 0;
  double others = 0;
  double misranked = 0;
  for (const auto& [score, counts] : by_score) {
    misranked += counts[0] * (spam_below + counts[1] / 2);
    others += counts[0];
    spam_below += counts[1];
  }
  if (spam_below == 0 || others == 0) return std::nullopt;
  return misranked / (spam_below * others);
}

void RuleTally::add(const std::string& truth, const ScanResult& result) {
  ++messages_;
  const Verdict& verdict = result.verdict;
  for (const RuleId id : result.triggered) {
    const auto& [rule, set, root] = matcher_.rules()[id];
    Entry& entry = entries_[id];
    ++entry.triggered;
    const bool voted = set->mode == Mode::vote && (verdict.set == nullptr || set <= verdict.set);
    const bool decided = !verdict.rules.empty() && verdict.rules.front() == rule;
    if (!rule->shadow && !voted && !decided) continue;
    ++entry.covered;
    if (rule->label == truth) ++entry.correct;
  }
}

}  // namespace riddle
