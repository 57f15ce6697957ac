// How well verdicts agree with known labels.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "learner/core/statistics.h"
#include "rules/match/classify.h"
#include "store/record.h"

namespace riddle {

struct Share {
  std::size_t count = 0;
  std::size_t of = 0;

  double value() const {
    return of == 0 ? 0 : static_cast<double>(count) / static_cast<double>(of);
  }
  Interval interval() const { return confidence_interval(count, of); }
};

/// A share as rule files give it.
double four_digits(double share);

constexpr double kBeyondAnyVote = 1e10;

struct Misfiled {
  std::string source;
  std::string truth;
  std::string label;
  /// The strongest few.
  std::vector<std::string> rules;
  double lead;
};

/// Verdicts may come from different rule sets, as in cross-validation.
class Scorecard {
 public:
  /// What the mail would come to with another threshold for spam.
  struct AtThreshold {
    double threshold;
    Share ham_lost;
    Share spam_caught;
    /// The keys of the thresholds in use that have this value.
    std::string in_use;
  };

  struct Score {
    double value;
    bool is_spam;
  };

  Scorecard() = default;
  /// Point rules, or another threshold for spam than the usual, make it rank mail by points.
  Scorecard(const Thresholds& thresholds, bool has_point_rules)
      : thresholds_(thresholds),
        ranks_by_points_(has_point_rules || thresholds.spam != kSpamPoints) {}

  /// As `to_record` gave it. Throws the JSON library's exceptions.
  explicit Scorecard(const Record& record);
  /// All but the misfiled messages, so no text of mail.
  Record to_record() const;

  void add(const std::string& source, const std::string& truth, const Verdict& verdict);

  bool ranks_by_points() const { return ranks_by_points_; }
  /// `spam_score`, or else how far the points are above the threshold for spam.
  double score_of(const Verdict& verdict) const;
  AtThreshold at(double threshold) const;
  /// For a range of thresholds, and those in use. Empty if no message has points that count.
  std::vector<AtThreshold> by_threshold() const;
  /// How much of the ham and spam has a label that no threshold changes.
  std::size_t beyond_thresholds() const;

  /// True and given ones, sorted.
  const std::set<std::string>& labels() const { return labels_; }
  std::size_t count(const std::string& truth, const std::string& label) const;
  Share errors() const { return {misfiled_.size(), messages_}; }
  /// Ham that was called spam.
  Share ham_lost() const;
  /// Spam that was called anything else.
  Share spam_missed() const;
  Share spam_caught() const;
  /// The chance that a spam scores below another message, a tie counting half: 1-ROCA. Needs both.
  std::optional<double> area_above_roc() const;
  const std::vector<Misfiled>& misfiled() const { return misfiled_; }
  const std::vector<Score>& scores() const { return scores_; }

 private:
  std::size_t with_truth(const std::string& truth) const;

  Thresholds thresholds_;
  bool ranks_by_points_ = false;
  std::vector<Points> points_of_ham_;
  std::vector<Points> points_of_spam_;
  std::size_t messages_ = 0;
  std::set<std::string> labels_;
  std::map<std::pair<std::string, std::string>, std::size_t> confusion_;
  std::vector<Score> scores_;
  std::vector<Misfiled> misfiled_;
};

/// What one message did to a matcher's rules.
struct ScanResult {
  explicit ScanResult(const Judged& judged)
      : verdict(judged.verdict), triggered(judged.truths.triggered()) {}

  Verdict verdict;
  std::vector<RuleId> triggered;
};

class RuleTally {
 public:
  struct Entry {
    /// Messages for which the rule is true.
    std::size_t triggered = 0;
    /// Those of them that reached it: in a list, the ones it decided.
    std::size_t covered = 0;
    /// Points above 0 are right for spam, and others for any other mail.
    std::size_t correct = 0;
  };

  /// The matcher must outlive the tally.
  explicit RuleTally(const Matcher& matcher)
      : matcher_(matcher), entries_(matcher.rules().size()) {}

  void add(const std::string& truth, const ScanResult& result);
  const Entry& of(RuleId rule) const { return entries_[rule]; }
  Share coverage(RuleId rule) const { return {entries_[rule].covered, messages_}; }
  Share accuracy(RuleId rule) const { return {entries_[rule].correct, entries_[rule].covered}; }

 private:
  const Matcher& matcher_;
  std::vector<Entry> entries_;
  std::size_t messages_ = 0;
};

}  // namespace riddle
