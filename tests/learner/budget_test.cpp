#include "learner/evaluation/budget.h"

#include "learner/corpus/leaks.h"
#include "tests/learner/learner_support.h"

namespace riddle {
namespace {

// Bell-shaped around `centre`, with a spread of about 2.
std::vector<ScoredRow> bell(std::size_t count, double centre, Random& random) {
  std::vector<ScoredRow> scores;
  for (Row row = 0; row < count; ++row) {
    double score = centre - 12;
    for (int i = 0; i < 12; ++i) score += 2 * random.fraction();
    scores.push_back({row, score});
  }
  return scores;
}

TEST(Budget, HoldsOnNewHamWithoutGivingAwayTheSpam) {
  for (const bool smooth : {false, true}) {
    Random random(7);
    Share lost;
    for (int round = 0; round < 20; ++round) {
      const Calibration found =
          calibrate(bell(3000, -5, random), bell(500, 5, random), {0.002}, smooth);
      EXPECT_GT(found.spam_caught.value(), 0.9);
      for (const ScoredRow& fresh : bell(3000, -5, random)) {
        ++lost.of;
        lost.count += fresh.score > found.cut ? 1 : 0;
      }
    }
    EXPECT_THAT(lost.value(), testing::AllOf(testing::Gt(0.0005), testing::Lt(0.0026))) << smooth;
  }
}

TEST(Budget, GivesUpNoHamWhereTheLabelsLieApart) {
  Random random(8);
  const Calibration found = calibrate(bell(500, -20, random), bell(500, 20, random), {0.05}, true);
  EXPECT_EQ(found.ham_lost.count, 0);
  EXPECT_EQ(found.spam_caught.value(), 1);
}

TEST(Budget, IsNotWreckedBySpamInTheInbox) {
  Random random(9);
  std::vector<ScoredRow> ham = bell(3000, -10, random);
  for (const ScoredRow& stray : bell(30, 10, random))
    ham.push_back({3000 + stray.row, stray.score});
  const Calibration found = calibrate(ham, bell(500, 10, random), {0.001}, true);
  EXPECT_GT(found.spam_caught.value(), 0.9);
  EXPECT_THAT(found.suspects, testing::AllOf(Not(IsEmpty()), testing::Each(testing::Ge(3000))));
}

TEST(Budget, SparesSuspectsAsFarAsTheirLabelsHaveSupport) {
  using enum LabelSupport;
  Random random(13);
  std::vector<ScoredRow> ham = bell(3000, -10, random);
  for (Row row = 3000; row < 3030; ++row) ham.push_back({row, 10});
  ham.insert(ham.end(), {{4000, 6, none}, {4001, 6, weak}, {4002, 12, weak}, {4003, 12, strong}});
  const Calibration found = calibrate(ham, bell(500, 10, random), {0.001}, true);
  const auto of_the_four = [](std::vector<Row> rows) {
    std::erase_if(rows, [](Row row) { return row < 4000; });
    return rows;
  };
  EXPECT_THAT(of_the_four(found.suspects), ElementsAre(4002, 4000, 4001));
  EXPECT_THAT(of_the_four(found.left_out), ElementsAre(4002, 4000));
  EXPECT_EQ(found.ham_discounted, 33);
  EXPECT_EQ(found.ham_lost.count, 1);
}

TEST(Budget, NoSingleMessageMovesTheCutFar) {
  Random random(10);
  const std::vector<ScoredRow> ham = bell(2000, -5, random);
  const std::vector<ScoredRow> spam = bell(1000, 5, random);
  const double cut = calibrate(ham, spam, {0.001}, true).cut;
  for (int score = -30; score <= 30; ++score) {
    for (const bool as_ham : {true, false}) {
      std::array both{ham, spam};
      both[as_ham ? 0 : 1].push_back({5000, static_cast<double>(score)});
      EXPECT_NEAR(calibrate(both[0], both[1], {0.001}, true).cut, cut, 0.75) << score;
    }
  }
}

TEST(Budget, OnlyTheDefaultRisesToWhatTheHamSupports) {
  Random random(11);
  const std::vector<ScoredRow> ham = bell(199, -4, random);
  const std::vector<ScoredRow> spam = bell(100, 4, random);
  const Calibration stated = calibrate(ham, spam, {.share = 0.001}, true);
  const Calibration usual = calibrate(ham, spam, {.share = 0.001, .is_stated = false}, true);
  EXPECT_EQ(stated.budget_used, 0.001);
  EXPECT_EQ(usual.budget_used, 0.005);
  EXPECT_GT(stated.cut, usual.cut);
}

TEST(Budget, TakesLabelsThatCannotBeToldApartForNoMistakes) {
  Random random(12);
  const Calibration found = calibrate(bell(2000, 0, random), bell(2000, 0, random), {0.01}, true);
  EXPECT_THAT(found.suspects, IsEmpty());
  EXPECT_LE(found.ham_lost.value(), 0.01);
}

TEST(Boost, FindsThePlantedConjunctionsAndKeepsToItsSize) {
  const Dataset data = planted_table(3000, 0.05, 0, 1);
  const Model model = learn_with(data, "boost", {{"max-rules", "12"}});
  EXPECT_LE(model.rules.size(), 12);
  EXPECT_TRUE(std::ranges::is_sorted(model.rules, std::greater(), &LearnedRule::weight));
  const std::vector<riddle::Test> planted{{0}, {1}};
  EXPECT_TRUE(std::ranges::any_of(model.rules, [&](const LearnedRule& rule) {
    return rule.label == 1 && std::ranges::is_permutation(rule.tests, planted);
  }));
}

TEST(Leaks, FilterTagsGoAndOtherTagsStay) {
  for (const char* subject : {"[SPAM] Hi", "*****SPAM(5.2)***** Hi", "{Spam?} [junk] Hi",
                              "SPAM: Hi", "Hi (suspected spam)"}) {
    EXPECT_EQ(without_filter_tags(subject), "Hi") << subject;
  }
  EXPECT_EQ(without_filter_tags("[users] spam again"), "[users] spam again");
}

TEST(Leaks, DatesAndIdsDoNotLast) {
  for (const char* word : {"2026", "december", "fri", "25th", "09", "4f1c2a0b77", "10pm"}) {
    EXPECT_FALSE(is_lasting_word(word, {})) << word;
  }
  for (const char* word : {"free", "100", "mp3"}) EXPECT_TRUE(is_lasting_word(word, {})) << word;
}

}  // namespace
}  // namespace riddle
