#include "learner/evaluation/evaluation.h"
#include "tests/learner/learner_support.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

const std::vector<std::pair<std::string, Choices>> kEveryWay{
    {"boost", {}},
    {"covering", {}},
    {"covering", {{"heuristic", "laplace"}}},
    {"covering", {{"heuristic", "accuracy"}, {"min-coverage", "50"}}},
    {"covering", {{"heuristic", "foil-gain"}}},
    {"covering", {{"search", "specific-to-general"}}},
    {"covering", {{"mode", "vote"}}},
    {"ripper", {}},
    {"ripper", {{"mode", "vote"}}},
    {"hunt", {{"prune", "pessimistic"}}},
    {"hunt", {{"impurity", "entropy"}, {"prune", "cost-complexity"}}},
    {"hunt", {{"impurity", "error"}, {"prune", "pessimistic"}}},
    {"id3", {{"prune", "chi-square"}, {"significance", "1e-6"}}},
    {"c4.5", {}},
    {"c4.5", {{"mode", "vote"}}},
    {"cart", {}},
    {"chaid", {}},
    {"c5.0", {}},
    {"c5.0", {{"winnow", ""}, {"trials", "5"}}}};

TEST(EveryAlgorithm, RecoversPlantedRulesFromNoisyData) {
  const Dataset noisy = planted_table(3000, 0.05, 0, 1);
  const Dataset clean = planted_table(2000, 0, 0, 2);
  for (const auto& [name, choices] : kEveryWay) {
    const Model model = learn_with(noisy, name, choices);
    EXPECT_GE(accuracy_of(model, clean), 0.98) << name << testing::PrintToString(choices);
  }
}

TEST(EveryAlgorithm, CopesWithMissingValuesAndWithNothingToLearn) {
  const Dataset holey = planted_table(1000, 0.02, 0.1, 1);
  const Dataset clean = planted_table(1000, 0, 0, 2);
  const Dataset constant = numeric_table({0, 0, 0, 1, 1}, {{1, 1, 1, 1, 1}});
  for (const auto& [name, choices] : kEveryWay) {
    EXPECT_GE(accuracy_of(learn_with(holey, name, choices), clean), 0.9)
        << name << testing::PrintToString(choices);
    EXPECT_EQ(accuracy_of(learn_with(constant, name, choices), constant), 0.6) << name;
  }
}

TEST(EveryAlgorithm, GivesTheCostlyLabelTheBenefitOfTheDoubt) {
  Dataset data = categorical_table(Scale::nominal, {{200, 0}, {40, 120}, {0, 100}});
  const Row doubtful = 200;
  for (const Algorithm& algorithm : algorithms()) {
    const std::string_view name = algorithm.name;
    data.set_costs({{0, 1}, {1, 0}});
    EXPECT_EQ(learn_with(data, name).predict(data, doubtful), 1) << name;
    data.set_costs({{0, 10}, {1, 0}});
    EXPECT_EQ(learn_with(data, name).predict(data, doubtful), 0) << name;
  }
}

TEST(Ripper, FindsExactlyThePlantedRulesRarestLabelFirst) {
  const Model model = learn_with(planted_table(3000, 0.05, 0, 1), "ripper");
  Strings rules;
  for (LearnedRule rule : model.rules) {
    std::ranges::sort(rule.tests);
    std::string& text = rules.emplace_back(std::to_string(rule.label) + " if");
    for (const riddle::Test& test : rule.tests) text += " " + std::to_string(test.attribute);
  }
  EXPECT_THAT(rules, testing::UnorderedElementsAre("2 if 10 12", "1 if 0 1", "1 if 2 11"));
  EXPECT_EQ(model.rules.at(0).label, 2);
  EXPECT_EQ(learn_with(planted_table(500, 0, 0, 1), "ripper", {{"target", "0"}}).rules.at(0).label,
            0);
}

TEST(Options, ThatAnAlgorithmWouldIgnoreAreRefused) {
  const auto fault = [](const char* name, const Choices& choices) {
    return error_of([&] { configure(find_algorithm(name), choices, {}); });
  };
  EXPECT_EQ(fault("ripper", {{"impurity", "gini"}}),
            "ripper does not take --impurity, which is for: hunt");
  EXPECT_EQ(fault("c4.5", {{"alpha", "1"}}), "--alpha is for --prune cost-complexity");
  EXPECT_THAT(fault("hunt", {{"impurity", "giny"}}), HasSubstr("did you mean \"gini\"?"));
  EXPECT_THAT(fault("c45", {}), HasSubstr("did you mean \"c4.5\"?"));
}

TEST(WorkedExample, RuleCoveringEightOfFortyWithSevenRight) {
  const Matcher matcher({rules_when({"body: {has: x}"})});
  RuleTally tally(matcher);
  for (int i = 0; i < 40; ++i) {
    tally.add(i < 7 ? "spam" : "ham",
              ScanResult(judge_message(matcher, with_body(i < 8 ? "x" : "y"), {})));
  }
  EXPECT_EQ(tally.coverage(0).value(), 0.2);
  EXPECT_EQ(tally.accuracy(0).value(), 0.875);
}

TEST(Scorecard, CountsMisrankedPairsWithTiesAsHalf) {
  const RuleSet vote{.mode = Mode::vote};
  Scorecard scorecard;
  for (const auto& [truth, score] :
       {std::pair{"ham", 1.0}, {"ham", 3.0}, {"spam", 3.0}, {"spam", 2.0}, {"spam", 9.0}}) {
    scorecard.add("", truth,
                  {.label = score > 2.5 ? kSpam : kHam, .set = &vote, .scores = {{kSpam, score}}});
  }
  EXPECT_EQ(scorecard.area_above_roc(), 1.5 / 6);
  EXPECT_EQ(scorecard.ham_lost().value(), 0.5);
  EXPECT_EQ(scorecard.spam_missed().count, 1);
}

TEST(ConfidenceInterval, IsTheExactBinomialOne) {
  EXPECT_NEAR(confidence_interval(0, 100).high, 0.0362, 1e-4);
  EXPECT_NEAR(confidence_interval(5, 100).low, 0.0164, 1e-4);
  EXPECT_NEAR(confidence_interval(5, 100).high, 0.1128, 1e-4);
}

}  // namespace
}  // namespace riddle
