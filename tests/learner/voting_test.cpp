#include "learner/voting/candidates.h"
#include "learner/voting/logistic_regression.h"
#include "tests/learner/learner_support.h"

namespace riddle {
namespace {

TEST(CandidateRules, CoverWhatTheirTestsCover) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Dataset data = planted_table(200, 0.1, 0.1, seed);
    Examples examples = data.all_examples();
    Random(seed).shuffle(examples);
    examples.resize(150);
    const BinaryProblem problem = one_against_rest(data, examples, 1);
    ASSERT_FALSE(problem.rules.empty());
    EXPECT_LT(problem.rules.front().tests.front().attribute, data.flag_count());
    for (std::size_t i = 0; i < examples.size(); ++i) {
      std::vector<std::uint32_t> expected;
      for (std::uint32_t rule = 0; rule < problem.rules.size(); ++rule) {
        if (passes_all(problem.rules[rule].tests, data, examples[i].row)) expected.push_back(rule);
      }
      EXPECT_EQ(problem.examples[i].rules, expected) << seed;
      EXPECT_EQ(problem.examples[i].is_positive, data.label_of(examples[i].row) == 1);
    }
  }
}

TEST(LogisticRegression, FindsTheLogOddsAndKeepsEachSign) {
  // Rule 0 makes the odds 4 to 1, at half its weight. Rule 1 would too, but may only speak against.
  BinaryProblem problem{.rules = {{.prior_scale = 1}, {.prior_scale = -1}}};
  for (int i = 0; i < 100; ++i) {
    problem.examples.push_back({i % 2 == 0, 0.01, {}});
    problem.examples.push_back({i % 5 != 0, 0.1, {0}});
  }
  problem.examples.push_back({true, 0.001, {1}});
  Random random(1);
  fit_logistic_regression(problem, std::vector(problem.examples.size(), 0.5), random);
  EXPECT_NEAR(problem.intercept + problem.rules[0].weight / 2, std::log(4), 0.15);
  EXPECT_GT(problem.rules[0].weight, 1);
  EXPECT_EQ(problem.rules[1].weight, 0);
}

}  // namespace
}  // namespace riddle
