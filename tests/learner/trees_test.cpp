#include "learner/trees/c50.h"
#include "learner/trees/tree_to_rules.h"
#include "tests/learner/learner_support.h"

namespace riddle {
namespace {

TEST(WorkedExample, BestGiniSplitOfTheTenIncomesIsAtTheMidpoint) {
  const Dataset data =
      numeric_table({0, 0, 0, 1, 1, 1, 0, 0, 0, 0}, {{60, 70, 75, 85, 90, 95, 100, 120, 125, 220}});
  const auto gini = [](const Counts& counts) {
    return weighted_impurity(Impurity::gini, counts) / 10;
  };
  const Tree tree = tree_with(data, "hunt");
  EXPECT_EQ(tree.split.tests.at(0).threshold, 97.5);
  EXPECT_NEAR(gini(tree.counts), 0.420, 5e-4);
  EXPECT_NEAR(gini(tree.counts) - tree.split.score, 0.300, 5e-4);
  EXPECT_NEAR(gini({3, 0}) + gini({4, 3}), 0.343, 5e-4);
}

TEST(WorkedExample, HouseOwnersMakeThreeLeavesAndAListOfTwoRulesAndADefault) {
  std::vector<LabelId> owns;
  std::vector<double> incomes;
  std::vector<double> ages;
  for (const double income : {40, 60, 80, 100, 101, 150, 200}) {
    for (const double age : {20, 25, 30, 35, 40, 45, 50, 53, 54, 70}) {
      incomes.push_back(income);
      ages.push_back(age);
      owns.push_back(income >= 101 || age >= 54 ? 1 : 0);
    }
  }
  const Dataset data = numeric_table(owns, {incomes, ages});
  EXPECT_EQ(tree_with(data, "cart").leaves(), 3);
  const Model list = learn_with(data, "cart");
  ASSERT_EQ(list.rules.size(), 2);
  EXPECT_THAT(list.rules[0].tests, ElementsAre(testing::Field(&riddle::Test::threshold, 100.5)));
  EXPECT_THAT(list.rules[1].tests, ElementsAre(testing::Field(&riddle::Test::threshold, 53.5)));
  EXPECT_EQ(list.default_label, 0);
  EXPECT_EQ(accuracy_of(list, data), 1);
}

TEST(Impurity, IsGiniEntropyOrClassificationError) {
  const Counts counts{1, 5};
  EXPECT_NEAR(weighted_impurity(Impurity::gini, counts) / 6, 0.278, 5e-4);
  EXPECT_NEAR(weighted_impurity(Impurity::entropy, counts) / 6, 0.650, 5e-4);
  EXPECT_NEAR(weighted_impurity(Impurity::error, counts) / 6, 0.167, 5e-4);
}

TEST(Hunt, EmptyNodeTakesItsParentsMajorityAndIdenticalRecordsTheirOwn) {
  const Tree tree = tree_with(categorical_table(Scale::nominal, {{2, 1}, {0, 0}, {0, 5}}), "hunt");
  ASSERT_EQ(tree.children.size(), 3);
  EXPECT_EQ(tree.children[0].label, 0);
  EXPECT_THAT(tree.split.tests[2].categories, ElementsAre(1));
  EXPECT_EQ(tree.children[2].label, 1);
}

TEST(Cart, SplitsNominalValuesIntoAnySubsetsButOrdinalOnesOnlyIntoRanges) {
  const std::vector<std::vector<std::size_t>> counts{{9, 0}, {0, 9}, {9, 0}, {0, 9}};
  const Tree nominal =
      tree_with(categorical_table(Scale::nominal, counts), "cart", {{"prune", "none"}});
  EXPECT_EQ(nominal.leaves(), 2);
  EXPECT_EQ(
      tree_with(categorical_table(Scale::ordinal, counts), "cart", {{"prune", "none"}}).leaves(),
      4);
}

TEST(Cart, KeepsASplitOnlyIfItSavesMoreThanAlpha) {
  const Dataset data = categorical_table(Scale::nominal, {{20, 0}, {0, 3}});
  EXPECT_EQ(tree_with(data, "cart", {{"alpha", "2.9"}}).leaves(), 2);
  EXPECT_EQ(tree_with(data, "cart", {{"alpha", "3"}}).leaves(), 1);
}

TEST(C45, PrefersAFewValuedAttributeWhereId3TakesASerialNumber) {
  std::vector<LabelId> labels(40);
  std::vector<Code> serial;
  std::vector<Code> useful;
  for (Code row = 0; row < 40; ++row) {
    labels[row] = row < 20 ? 0 : 1;
    serial.push_back(row / 2);
    useful.push_back(row < 19 ? 0 : 1);
  }
  Dataset data(labels, 2);
  data.set_flags(2, std::vector<std::vector<AttributeId>>(40));
  data.add_categories(Scale::nominal, 20, serial);
  data.add_categories(Scale::nominal, 2, useful);
  data.add_categories(Scale::nominal, 2, [&] {
    for (Code& code : serial) code %= 2;
    return serial;
  }());
  EXPECT_EQ(tree_with(data, "id3").split.tests.at(0).attribute, 2);
  EXPECT_EQ(tree_with(data, "c4.5").split.tests.at(0).attribute, 3);
}

TEST(C45, SendsAMissingValueDownEveryBranchInPart) {
  const Dataset data =
      numeric_table({0, 0, 0, 0, 0, 0, 1, 1, 1}, {{1, 1, 1, 1, 1, 1, 2, 2, std::nan("")}});
  const Tree tree = tree_with(data, "c4.5", {{"prune", "none"}});
  EXPECT_THAT(tree.children.at(0).counts, ElementsAre(6, 0.75));
  EXPECT_THAT(tree.children.at(1).counts, ElementsAre(0, 2.25));
  EXPECT_TRUE(tree.split.tests[1].if_missing);
}

TEST(C45, PrunesBySubtreesEstimatedErrors) {
  const PessimisticErrors estimate(0.25);
  EXPECT_NEAR(estimate(6, 0) / 6, 0.206, 5e-4);
  EXPECT_NEAR(estimate(1, 0), 0.75, 1e-9);
  const Dataset data = categorical_table(Scale::nominal, {{6, 0}, {9, 0}, {0, 1}});
  EXPECT_EQ(tree_with(data, "c4.5", {{"prune", "none"}}).leaves(), 3);
  EXPECT_EQ(tree_with(data, "c4.5").leaves(), 1);
}

TEST(Chaid, MergesAlikeCategoriesAndAdjustsThePValue) {
  const std::vector<std::vector<std::size_t>> counts{{30, 10}, {10, 30}, {31, 9}, {11, 29}};
  const Counts first{61, 19};
  const Counts second{21, 59};
  const Tree nominal = tree_with(categorical_table(Scale::nominal, counts), "chaid");
  EXPECT_THAT(nominal.split.tests.at(0).categories, ElementsAre(0, 2));
  EXPECT_NEAR(nominal.split.score,
              chi_square_log_p(std::array<CountsView, 2>{first, second}) + std::log(7), 1e-9);
  EXPECT_EQ(tree_with(categorical_table(Scale::ordinal, counts), "chaid").children.size(), 4);
  const Tree ordinal = tree_with(
      categorical_table(Scale::ordinal, {counts[0], counts[2], counts[1], counts[3]}), "chaid");
  EXPECT_NEAR(ordinal.split.score - nominal.split.score, std::log(3.0 / 7), 1e-9);
}

TEST(ChiSquare, StopsOrPrunesWhatIsNotSignificant) {
  const Dataset weak = categorical_table(Scale::nominal, {{12, 8}, {8, 12}});
  EXPECT_EQ(tree_with(weak, "chaid").leaves(), 1);
  EXPECT_EQ(tree_with(weak, "id3", {{"prune", "chi-square"}}).leaves(), 1);
  EXPECT_EQ(tree_with(weak, "id3", {{"prune", "chi-square"}, {"significance", "0.21"}}).leaves(),
            2);
}

TEST(EarlyStopping, IsByDepthLeafSizeOrGain) {
  const Dataset data = planted_table(500, 0.1, 0, 1);
  EXPECT_GT(tree_with(data, "hunt", {{"splits", "subsets"}}).leaves(), 50);
  EXPECT_EQ(tree_with(data, "hunt", {{"splits", "subsets"}, {"max-depth", "2"}}).leaves(), 4);
  EXPECT_LE(tree_with(data, "hunt", {{"splits", "subsets"}, {"min-leaf", "100"}}).leaves(), 5);
  EXPECT_EQ(tree_with(data, "hunt", {{"min-gain", "0.5"}}).leaves(), 1);
}

TEST(Tree, EqualsItsUnsimplifiedListOnEveryRecord) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Dataset data = planted_table(300, 0.2, 0.15, seed);
    const Dataset unseen = planted_table(300, 0, 0.3, seed + 100);
    for (const char* name : {"hunt", "id3", "c4.5", "cart", "chaid"}) {
      const Tree tree = tree_with(data, name, {{"prune", seed % 2 == 0 ? "none" : "pessimistic"}});
      const Model list = exact_rules(tree);
      for (Row row = 0; row < unseen.rows(); ++row) {
        const auto covers = [&](const LearnedRule& rule) { return rule.covers(unseen, row); };
        ASSERT_EQ(std::ranges::count_if(list.rules, covers), 1) << name;
        ASSERT_EQ(list.predict(unseen, row), tree.predict(unseen, row)) << name;
      }
    }
  }
}

TEST(C50, WinnowsTheAttributesThatMeanNothing) {
  const Dataset data = planted_table(3000, 0.02, 0, 1);
  EXPECT_THAT(winnow(data, data.all_examples(), find_algorithm("c5.0").defaults),
              ElementsAre(3, 4, 5, 6, 7, 8, 9));
}

TEST(C50, RulesVoteWithTheirLaplaceAccuracy) {
  const Model model = learn_with(categorical_table(Scale::nominal, {{30, 2}, {1, 17}}), "c5.0");
  EXPECT_EQ(model.mode, Mode::vote);
  ASSERT_FALSE(model.rules.empty());
  for (const LearnedRule& rule : model.rules)
    EXPECT_DOUBLE_EQ(rule.weight, rule.label == 0 ? 31.0 / 34 : 18.0 / 20);
}

TEST(C50, BoostingMakesWeakTreesStronger) {
  const Dataset data = planted_table(1500, 0, 0, 1);
  EXPECT_GT(accuracy_of(learn_with(data, "c5.0", {{"max-depth", "3"}, {"trials", "20"}}), data),
            accuracy_of(learn_with(data, "c5.0", {{"max-depth", "3"}}), data) + 0.03);
}

}  // namespace
}  // namespace riddle
