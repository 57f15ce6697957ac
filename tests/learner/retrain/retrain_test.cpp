#include <gtest/gtest.h>

#include "base/random.h"
#include "learner/retrain/message_status.h"
#include "learner/retrain/refusal.h"

namespace riddle {
namespace {

RefusalReasons after_disagreements(std::size_t only_candidate, std::size_t only_running,
                                   std::string_view truth = kSpam) {
  const std::string_view wrong = truth == kSpam ? kHam : kSpam;
  Comparison comparison;
  for (std::size_t i = 0; i < 100; ++i) comparison.add(truth, wrong, wrong);
  for (std::size_t i = 0; i < only_candidate; ++i) comparison.add(truth, wrong, truth);
  for (std::size_t i = 0; i < only_running; ++i) comparison.add(truth, truth, wrong);
  RefusalReasons refusal_reasons;
  refuse_if_worse(comparison, "messages", 0, refusal_reasons);
  return refusal_reasons;
}

TEST(Refusal, SixMistakesOfItsOwnAreBeyondChanceAndFiveAreNot) {
  EXPECT_EQ(after_disagreements(5, 0).size(), 0U);
  EXPECT_EQ(after_disagreements(6, 0).size(), 1U);
  EXPECT_EQ(after_disagreements(6, 1).size(), 0U);
  EXPECT_EQ(after_disagreements(0, 60).size(), 0U);
}

TEST(Refusal, CatchingMoreSpamDoesNotPayForLosingHam) {
  Comparison comparison;
  for (int i = 0; i < 50; ++i) comparison.add(kSpam, kSpam, kHam);
  for (int i = 0; i < 8; ++i) comparison.add(kHam, kSpam, kHam);
  RefusalReasons refusal_reasons;
  refuse_if_worse(comparison, "messages", 0, refusal_reasons);
  EXPECT_EQ(refusal_reasons,
            RefusalReasons{"the candidate is worse: of 58 messages it loses 8 ham, and the "
                           "running rules 0"});
}

TEST(Refusal, EqualRulesAreSeldomRefused) {
  Random random(1);
  RefusalReasons refusal_reasons;
  for (int night = 0; night < 400; ++night) {
    Comparison comparison;
    for (int i = 0; i < 500; ++i) {
      comparison.add(kSpam, random.chance(0.05) ? kHam : kSpam, random.chance(0.05) ? kHam : kSpam);
    }
    refuse_if_worse(comparison, "messages", 0, refusal_reasons);
  }
  EXPECT_LE(refusal_reasons.size(), 16U);
}

TEST(Refusal, BudgetAllowsForChanceAndForTooLittleHam) {
  const auto refuses = [](Share lost, std::size_t learned) {
    RefusalReasons refusal_reasons;
    refuse_if_over_budget(lost, 0.001, {0, learned}, refusal_reasons);
    return !refusal_reasons.empty();
  };
  EXPECT_FALSE(refuses({3, 1000}, 4000));
  EXPECT_TRUE(refuses({4, 1000}, 4000));
  EXPECT_FALSE(refuses({1, 20}, 80));
  EXPECT_FALSE(refuses({0, 0}, 4000));
}

TEST(Refusal, RulesThatCallNothingSpamDoNotMakeLabelsLookSwapped) {
  RefusalReasons refusal_reasons;
  refuse_if_swapped("they", {0, 5000}, {0, 10}, refusal_reasons);
  refuse_if_swapped("they", {3, 10}, {1, 10}, refusal_reasons);
  EXPECT_EQ(refusal_reasons.size(), 0U);
  refuse_if_swapped("they", {9, 10}, {0, 10}, refusal_reasons);
  EXPECT_EQ(refusal_reasons.size(), 1U);
}

TEST(MailDate, IsReadWithItsZone) {
  constexpr std::time_t kNoon = 1'772'452'800;
  EXPECT_EQ(parse_mail_date(" Mon, 2 Mar 2026 12:00:00 +0000 (UTC)"), kNoon);
  EXPECT_EQ(parse_mail_date("02 mar 2026 13:30:00 +0130"), kNoon);
  EXPECT_EQ(parse_mail_date("Mon,  2 Mar 2026 12:00:00 GMT"), kNoon);
  EXPECT_EQ(parse_mail_date("yesterday"), std::nullopt);
  EXPECT_EQ(parse_mail_date("2 Mar 26 12:00:00 +0000"), std::nullopt);
}

}  // namespace
}  // namespace riddle
