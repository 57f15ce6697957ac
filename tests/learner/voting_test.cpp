#include "learner/voting/candidates.h"
#include "tests/learner/learner_support.h"

namespace riddle {
namespace {

TEST(CandidateRules, CoverWhatTheirTestsCoverWithTheNegativesFirst) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Dataset data = planted_table(200, 0.1, 0.1, seed);
    Examples examples = data.all_examples();
    Random(seed).shuffle(examples);
    examples.resize(150);
    const BinaryProblem problem = one_against_rest(data, examples, 1);
    ASSERT_FALSE(problem.rules.empty());
    EXPECT_LT(problem.rules.front().tests.front().attribute, data.flag_count());
    for (const CandidateRule& rule : problem.rules) {
      std::array<std::vector<std::uint32_t>, 2> expected;
      for (std::uint32_t i = 0; i < examples.size(); ++i) {
        const Row row = examples[i].row;
        if (!LearnedRule{rule.tests}.covers(data, row)) continue;
        expected[data.label_of(row) == 1 ? 1 : 0].push_back(i);
      }
      EXPECT_THAT(expected[0], testing::ElementsAreArray(rule.covered.of_class(0))) << seed;
      EXPECT_THAT(expected[1], testing::ElementsAreArray(rule.covered.of_class(1))) << seed;
    }
  }
}

}  // namespace
}  // namespace riddle
