#include "learner/evaluation/evaluation.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::size_t kRulesKept = 5;

// A number that is higher the more a verdict speaks for spam. In a vote it is spam's lead. A list's
// rules rank by accuracy, beyond any vote, with the default rule in the middle.
double spam_score(const Verdict& verdict) {
  const double sign = verdict.label == kSpam ? 1 : -1;
  if (verdict.set != nullptr && verdict.set->mode == Mode::vote) return verdict.lead_of(kSpam);
  if (!verdict.points.are_overruled) return 0;
  return sign * kBeyondAnyVote * (1 + verdict.score_of(verdict.label));
}

}  // namespace

double four_digits(double share) {
  return parse_number(fmt::format("{:.4g}", share)).value_or(share);
}

double Scorecard::score_of(const Verdict& verdict) const {
  const bool by_points = ranks_by_points_ && !verdict.points.are_overruled;
  return by_points ? verdict.points.total() - thresholds_.spam : spam_score(verdict);
}

Scorecard::AtThreshold Scorecard::at(double threshold) const {
  const auto called_spam = [&](const std::vector<Points>& all) {
    const auto is_spam = [&](const Points& one) { return one.make_spam(threshold); };
    return Share{static_cast<std::size_t>(std::ranges::count_if(all, is_spam)), all.size()};
  };
  return {threshold, called_spam(points_of_ham_), called_spam(points_of_spam_)};
}

std::vector<Scorecard::AtThreshold> Scorecard::by_threshold() const {
  const auto count = [](const Points& one) {
    return !one.are_overruled && (one.of_vote || one.of_rules != 0);
  };
  if (std::ranges::none_of(points_of_ham_, count) && std::ranges::none_of(points_of_spam_, count))
    return {};
  std::map<double, std::vector<std::string_view>> keys;
  for (const double usual : {2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20}) keys.try_emplace(usual);
  keys[thresholds_.spam].emplace_back("spam");
  if (thresholds_.hold) keys[*thresholds_.hold].emplace_back("hold");
  if (thresholds_.quarantine) keys[*thresholds_.quarantine].emplace_back("quarantine");
  if (thresholds_.reject) keys[*thresholds_.reject].emplace_back("reject");

  std::vector<AtThreshold> rows;
  for (const auto& [threshold, in_use] : keys) {
    rows.emplace_back(at(threshold)).in_use = join(in_use, ", ");
  }
  return rows;
}

std::size_t Scorecard::beyond_thresholds() const {
  return std::ranges::count_if(points_of_ham_, &Points::are_overruled) +
         std::ranges::count_if(points_of_spam_, &Points::are_overruled);
}

void Scorecard::add(const std::string& source, const std::string& truth, const Verdict& verdict) {
  const std::string label(verdict.label);
  ++messages_;
  labels_.insert({truth, label});
  ++confusion_[{truth, label}];
  scores_.push_back({score_of(verdict), truth == kSpam});
  if (truth == kHam) points_of_ham_.push_back(verdict.points);
  if (truth == kSpam) points_of_spam_.push_back(verdict.points);
  if (label == truth) return;
  Misfiled& entry = misfiled_.emplace_back(Misfiled{source, truth, label, {}, verdict.lead()});
  for (const std::string_view id : verdict.reasons()) {
    if (entry.rules.size() < kRulesKept) entry.rules.emplace_back(id);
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
    const bool voted = set->mode == Mode::vote && !verdict.listed &&
                       (verdict.set == nullptr || set <= verdict.set);
    const bool decided = !verdict.rules.empty() && verdict.rules.front() == rule;
    if (rule->can_decide() && !voted && !decided) continue;
    ++entry.covered;
    if (rule->points ? (*rule->points > 0) == (truth == kSpam) : rule->label == truth)
      ++entry.correct;
  }
}

}  // namespace riddle
