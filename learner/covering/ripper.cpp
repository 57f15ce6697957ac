#include "learner/covering/ripper.h"

#include <algorithm>
#include <cmath>

#include "learner/covering/covering.h"
#include "learner/covering/refiner.h"

namespace riddle {
namespace {

constexpr double kBitsAboveBest = 64;
constexpr int kOptimisationPasses = 2;
// One unlucky split early on can spoil a whole run.
constexpr int kRuns = 4;
// In expected errors: what a guard must save to be worth reading.
constexpr double kLeastSaving = 0.2;

// The bits that pick `chosen` out of `all` things, when a share `expected` is usually picked.
double subset_bits(double all, double chosen, double expected) {
  expected = std::clamp(expected, 1e-12, 1 - 1e-12);
  return -chosen * std::log2(expected) - (all - chosen) * std::log2(1 - expected);
}

double count_possible_tests(const Dataset& data) {
  double count = 0;
  for (const Attribute& attribute : data.attributes()) {
    const bool two_sided = attribute.scale == Scale::numeric || attribute.scale == Scale::ordinal;
    count += static_cast<double>(attribute.levels.size()) * (two_sided ? 2 : 1);
  }
  return count;
}

// Learns the rules for one label.
class Ripper {
 public:
  Ripper(Coverage& coverage, const Bits& rows, LabelId label, const Parameters& parameters,
         Random& random)
      : coverage_(coverage),
        counter_(coverage.data()),
        rows_(rows),
        label_(label),
        min_coverage_(parameters.min_coverage),
        random_(random),
        all_(count(rows)),
        possible_tests_(count_possible_tests(coverage.data())) {}

  std::vector<LearnedRule> learn() {
    Rules rules = run();
    Rules spare;
    for (int attempt = 1; attempt < kRuns; ++attempt) {
      Rules other = run();
      if (description_length(other) < description_length(rules)) rules.swap(other);
      spare.insert(spare.end(), other.begin(), other.end());
    }
    exchange(rules, spare);
    finish(rules);
    for (Rule& rule : rules) guard(rule);
    std::vector<LearnedRule> learned;
    for (Rule& rule : rules) learned.push_back({std::move(rule.tests), label_});
    return learned;
  }

 private:
  struct Rule {
    std::vector<Test> tests;
    Bits rows;
  };
  using Rules = std::vector<Rule>;

  struct Halves {
    Bits grow;
    Bits prune;
  };

  Rules run() {
    Rules rules;
    add_rules(rules);
    for (int pass = 0; pass < kOptimisationPasses; ++pass) {
      for (std::size_t i = 0; i < rules.size(); ++i) optimise(rules, i);
      add_rules(rules);
      compress(rules);
    }
    finish(rules);
    return rules;
  }

  // Each rule has been grown on only two thirds of its examples. With all of them in view, tightens
  // the rules and adds new ones for as long as that shortens the description.
  void finish(Rules& rules) {
    for (std::size_t i = 0; i <= rules.size(); ++i) {
      double best_bits = description_length(rules);
      Rules changed = rules;
      const std::vector<Test> start = i < rules.size() ? rules[i].tests : std::vector<Test>();
      changed.resize(std::max(changed.size(), i + 1));
      changed[i].rows = Bits(coverage_.data().rows());
      for (std::vector<Test> tests = grow(start, uncovered(changed)); tests.size() > start.size();
           tests.pop_back()) {
        changed[i] = {tests, rows_ & coverage_.rows_of(tests)};
        if (const double bits = description_length(changed); bits < best_bits) {
          best_bits = bits;
          rules = changed;
        }
      }
    }
    compress(rules);
  }

  // A run that lost may still have found a better rule for some of the examples. Lets each spare
  // rule push out those that it makes needless, where that shortens the description.
  void exchange(Rules& rules, const Rules& spare) const {
    double best_bits = description_length(rules);
    for (bool improved = true; std::exchange(improved, false);) {
      for (const Rule& candidate : spare) {
        Rules changed = rules;
        changed.insert(changed.begin(), candidate);
        compress(changed);
        if (const double bits = description_length(changed); bits < best_bits - 1e-6) {
          best_bits = bits;
          rules = std::move(changed);
          improved = true;
        }
      }
    }
  }

  // Growing stops once no negative example is covered, but unseen ones will be: about one more, by
  // Laplace's rule, and they will be like those that fail only one test. Adds the test that should
  // keep out the most of them, less the positive examples that it should cost.
  void guard(Rule& rule) {
    Bits judges(coverage_.data().rows());
    for (const Bits& rows : coverage_.rows_without_each(rule.tests, rows_)) judges |= rows;
    rows_.for_each([&](std::size_t row) {
      if (coverage_.data().label_of(static_cast<Row>(row)) == label_) judges.add(row);
    });
    const Covered all = count(judges);
    const Covered own = count(rule.rows);
    std::optional<Test> best;
    double best_saving = kLeastSaving;
    for_each_refinement(
        counter_, coverage_.examples(judges), label_, 1e-9, [&](const Refinement& step) {
          const Covered out = all - step.covered;
          const double saving = out.negative / (all.negative + 1) -
                                own.positive * (out.positive + 0.5) / (all.positive + 1);
          if (saving <= best_saving ||
              std::ranges::count(rule.tests, step.attribute, &Test::attribute) > 0)
            return;
          if (count(rule.rows - coverage_.rows_of(step.test())).positive > 0) return;
          best = step.test();
          best_saving = saving;
        });
    if (!best) return;
    rule.tests.push_back(*best);
    rule.rows &= coverage_.rows_of(*best);
  }

  Covered count(const Bits& rows) const { return coverage_.count(rows, label_); }

  Bits uncovered(std::span<const Rule> rules) const {
    Bits rest = rows_;
    for (const Rule& rule : rules) rest -= rule.rows;
    return rest;
  }

  Halves split(const Bits& rows) {
    const auto thirds = stratify(coverage_.data(), coverage_.examples(rows), 3, random_);
    const Bits prune = coverage_.rows(thirds.back());
    return {rows - prune, prune};
  }

  std::vector<Test> grow(std::vector<Test> tests, const Bits& rows) {
    Bits covered = rows & coverage_.rows_of(tests);
    for (Covered now = count(covered); now.negative > 0; now = count(covered)) {
      std::optional<Refinement> best;
      double best_gain = 0;
      // One made-up positive example keeps tiny pure rules from looking perfect.
      const auto smoothed = [](Covered c) { return (c.positive + 1) / (c.total() + 1); };
      const double before = smoothed(now);
      for_each_refinement(counter_, coverage_.examples(covered), label_, 1e-9,
                          [&](const Refinement& step) {
                            const double ratio = smoothed(step.covered) / before;
                            // log2(x) < 1.45 (x - 1), which spares most logarithms.
                            if (step.covered.positive * 1.45 * (ratio - 1) <= best_gain) return;
                            const double gain = step.covered.positive * std::log2(ratio);
                            if (gain <= best_gain) return;
                            best = step;
                            best_gain = gain;
                          });
      if (!best || best->covered.positive < min_coverage_) break;
      tests.push_back(best->test());
      covered &= coverage_.rows_of(tests.back());
    }
    return tests;
  }

  // Keeps the shortest beginning of the rule that does best on `rows`.
  template <class Worth>
  Rule prune(std::vector<Test> tests, Bits rows, const Worth& worth) {
    std::size_t best_length = tests.size();
    double best_worth = worth(count(rows));
    for (std::size_t i = 0; i < tests.size(); ++i) {
      rows &= coverage_.rows_of(tests[i]);
      if (const double now = worth(count(rows)); now > best_worth) {
        best_worth = now;
        best_length = i + 1;
      }
    }
    tests.resize(best_length);
    Bits covered = rows_ & coverage_.rows_of(tests);
    return {std::move(tests), std::move(covered)};
  }

  void add_rules(Rules& rules) {
    const auto laplace = [&](Covered covered) {
      return quality(Heuristic::laplace, covered, all_);
    };
    double best_bits = description_length(rules);
    for (Bits rest = uncovered(rules); count(rest).positive > 0; rest -= rules.back().rows) {
      const Halves halves = split(rest);
      rules.push_back(prune(grow({}, halves.grow), halves.prune, laplace));
      const Covered covered = count(rest & rules.back().rows);
      const double bits = description_length(rules);
      best_bits = std::min(best_bits, bits);
      if (rules.back().tests.empty() || covered.positive <= covered.negative ||
          bits > best_bits + kBitsAboveBest) {
        rules.pop_back();
        return;
      }
    }
  }

  // Sets a replacement and a revision against the rule, both pruned for the whole set's accuracy.
  void optimise(Rules& rules, std::size_t index) {
    Halves halves = split(uncovered(std::span(rules).first(index)));
    halves.prune &= uncovered(std::span(rules).subspan(index + 1));
    const auto errors_saved = [](Covered covered) { return covered.positive - covered.negative; };
    const auto bits_with = [&](const Rule& variant) {
      Rules changed = rules;
      changed[index] = variant;
      compress(changed, index + 1);
      return description_length(changed);
    };
    const Rule original = rules[index];
    double best_bits = bits_with(original);
    for (const std::vector<Test>& start : {original.tests, std::vector<Test>{}}) {
      Rule variant = prune(grow(start, halves.grow), halves.prune, errors_saved);
      if (variant.tests.empty() || variant.tests == original.tests) continue;
      if (const double bits = bits_with(variant); bits < best_bits) {
        best_bits = bits;
        rules[index] = std::move(variant);
      }
    }
  }

  // Deletes, last first, each rule from `first` on that costs more bits than it saves.
  void compress(Rules& rules, std::size_t first = 0) const {
    std::vector<Bits> left_by_earlier{rows_};
    for (const Rule& rule : rules) left_by_earlier.push_back(left_by_earlier.back() - rule.rows);
    Covered covered = all_ - count(left_by_earlier.back());
    Bits left_by_later = rows_;
    for (std::size_t i = rules.size(); i-- > first;) {
      const Covered own = count(rules[i].rows & left_by_earlier[i] & left_by_later);
      if (exception_bits(covered - own) <= exception_bits(covered) + theory_bits(rules[i]) ||
          own.positive <= own.negative) {
        covered = covered - own;
        rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(i));
      } else {
        left_by_later -= rules[i].rows;
      }
    }
  }

  double description_length(const Rules& rules) const {
    double bits = exception_bits(all_ - count(uncovered(rules)));
    for (const Rule& rule : rules) bits += theory_bits(rule);
    return bits;
  }

  // Halved, because many of the possible tests say the same thing.
  double theory_bits(const Rule& rule) const {
    const auto length = static_cast<double>(rule.tests.size());
    if (length == 0) return 0;
    const double length_bits =
        std::log2(length) + (length > 1 ? 2 * std::log2(std::log2(length)) : 0);
    return (length_bits + subset_bits(possible_tests_, length, length / possible_tests_)) / 2;
  }

  // Quinlan's code for the mistakes: those of the larger side are sent as a share of all mistakes.
  double exception_bits(Covered covered) const {
    const Covered rest = all_ - covered;
    const double errors = covered.negative + rest.positive;
    const double prior = all_.positive / all_.total();
    const auto side = [](double size, double wrong, double expected) {
      return size > 0 ? subset_bits(size, wrong, expected / size) : 0;
    };
    if (covered.total() > rest.total()) {
      return side(covered.total(), covered.negative, prior * errors) +
             side(rest.total(), rest.positive, rest.positive);
    }
    return side(covered.total(), covered.negative, covered.negative) +
           side(rest.total(), rest.positive, (1 - prior) * errors);
  }

  Coverage& coverage_;
  Counter counter_;
  const Bits& rows_;
  LabelId label_;
  double min_coverage_;
  Random& random_;
  Covered all_;
  double possible_tests_;
};

}  // namespace

Model learn_ripper(const Dataset& data, const Examples& examples, const Parameters& parameters) {
  Coverage coverage(data, examples);
  Random random(parameters.seed);
  return cover_labels(coverage, parameters, [&](const Bits& rows, LabelId label) {
    return Ripper(coverage, rows, label, parameters, random).learn();
  });
}

}  // namespace riddle
