#include "rules/check/set_analysis.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

const std::string kFiveRules = R"(
default: ham
rules:
  - {id: r1, when: [body: {has: webmail}, body: {has: give password}], then: spam}
  - {id: r2, when: [body: {has: important}, from: {is: teacher@school.example}], then: ham}
  - {id: r3, when: [body: {has: viagra}, body: {has: extra strength}], then: spam}
  - {id: r4, when: [body: {has: millions}, body: {has: netflix challenge}], then: ham, accuracy: 0.6}
  - {id: r5, when: [body: {has: you have won}], then: spam, accuracy: 0.85}
)";
const std::string kWinner = with_body("You have won millions in the Netflix challenge");

TEST(WorkedExample, AsAListTheEarlierRuleWins) {
  const Matcher matcher({rules_from(kFiveRules)});
  const Verdict verdict = verdict_on(matcher, kWinner);
  EXPECT_EQ(verdict.label, kHam);
  EXPECT_THAT(ids_of(verdict.rules), ElementsAre("r4"));
  EXPECT_EQ(verdict.score_of(kHam), 0.6);
}

TEST(WorkedExample, AsAVoteTheMoreAccurateRuleWins) {
  const Matcher matcher({rules_from("mode: vote" + kFiveRules)});
  const Verdict verdict = verdict_on(matcher, kWinner);
  EXPECT_EQ(verdict.label, kSpam);
  EXPECT_THAT(ids_of(verdict.rules), ElementsAre("r5"));
  EXPECT_THAT(ids_of(verdict.against), ElementsAre("r4"));
  EXPECT_EQ(verdict.score_of(kSpam), 0.85);
  EXPECT_EQ(verdict.score_of(kHam), 0.6);
}

TEST(WorkedExample, IsNeitherExclusiveNorExhaustiveSoTheDefaultDecidesAGreeting) {
  const Matcher matcher({rules_from(kFiveRules)});
  EXPECT_EQ(properties_of(matcher, 0).mutually_exclusive, Truth::no);
  EXPECT_EQ(properties_of(matcher, 0).exhaustive, Truth::no);
  const Verdict verdict = verdict_on(matcher, with_body("Hello!"));
  EXPECT_EQ(verdict.label, kHam);
  EXPECT_THAT(verdict.rules, IsEmpty());
}

std::string vote_winner(const std::string& heading, const std::string& body) {
  const Matcher matcher({rules_from("mode: vote\n" + heading + R"(
rules:
  - {id: a, when: {body: {has: a}}, then: spam, weight: 0.1, accuracy: 0.1}
  - {id: b, when: {body: {has: b}}, then: spam, weight: 0.2, accuracy: 0.1}
  - {id: c, when: {body: {has: c}}, then: news, weight: 0.3, accuracy: 0.9}
)")});
  return std::string(verdict_on(matcher, with_body(body)).label);
}

TEST(Vote, IsEqualByAccuracyOrByWeight) {
  EXPECT_EQ(vote_winner("weights: equal", "a b c"), "spam");
  EXPECT_EQ(vote_winner("weights: accuracy", "a b c"), "news");
  EXPECT_EQ(vote_winner("bias: {spam: 0.11}", "b c"), "spam");
}

TEST(Vote, TiedOrEmptyGoesToTheDefault) {
  EXPECT_EQ(vote_winner("default: unsure", "a b c"), "unsure");
  EXPECT_EQ(vote_winner("default: unsure\nbias: {spam: 5}", "z"), "unsure");
  EXPECT_EQ(vote_winner("default: unsure\nbias: {ham: 5}", "a"), "ham");
}

TEST(Files, AreTriedInOrderUntilOneDecides) {
  const Matcher matcher(
      {rules_from("rules: [{id: own, when: {body: {has: a}}, then: mine}]"),
       rules_from("default: rest\nrules: [{id: b, when: {body: {has: [a, b]}}, then: spam}]"),
       rules_when({"body: {has: c}"})});
  EXPECT_EQ(verdict_on(matcher, with_body("b a")).label, "mine");
  EXPECT_EQ(verdict_on(matcher, with_body("b")).label, "spam");
  EXPECT_EQ(verdict_on(matcher, with_body("c")).label, "rest");
}

TEST(ShadowRule, IsReportedAndDecidesNothing) {
  const Matcher matcher(
      {rules_from("rules: [{id: s, when: {body: {has: a}}, then: spam, shadow: true}]")});
  const Verdict verdict = verdict_on(matcher, with_body("a"));
  EXPECT_EQ(verdict.label, kHam);
  EXPECT_THAT(ids_of(verdict.shadow), ElementsAre("s"));
}

TEST(Matcher, StoresAConditionOnceHoweverManyRulesUseIt) {
  const Matcher matcher(
      {rules_when({"body: {has: a}", "body: {has: a}, not: {body: {has: b}}", "body: {has: b}"})});
  EXPECT_EQ(matcher.conditions().size(), 2);
}

TEST(NormalisedVote, ScalesEachWeightByTheRootOfHowManyVoteButNotTheBias) {
  const Matcher matcher({rules_from(R"(mode: vote
normalize_to: 4
bias: {ham: 2.875}
default: ham
rules:
  - {id: a, when: {body: {has: a}}, then: spam, weight: 2}
  - {id: b, when: {body: {has: b}}, then: spam, weight: 1}
  - {id: c, when: {body: {has: b}}, then: spam, weight: 0.5}
  - {id: d, when: {body: {has: b}}, then: ham, weight: 0.75}
  - {id: off, when: {body: {has: a}}, then: ham, weight: 0}
  - {id: tried, when: {body: {has: a}}, then: ham, shadow: true}
)")});
  const Verdict alone = verdict_on(matcher, with_body("a"));
  EXPECT_EQ(alone.label, "spam");
  // The root of 4/1 is above the cap.
  EXPECT_THAT(alone.scores, ElementsAre(testing::Pair("spam", 3), testing::Pair("ham", 2.875)));
  EXPECT_EQ(alone.vote_of(*alone.rules.front()), 3);
  EXPECT_NEAR(verdict_on(matcher, with_body("b")).scale(), std::sqrt(4.0 / 3), 1e-12);
  EXPECT_THAT(verdict_on(matcher, with_body("a b")).scores,
              ElementsAre(testing::Pair("ham", 3.625), testing::Pair("spam", 3.5)));
  EXPECT_EQ(verdict_on(matcher, with_body("none")).label, "ham");
}

TEST(NormalisedVote, NeedsAVoteAndAWholeNumber) {
  const auto fault = [](const std::string& keys) {
    return error_of([&] { rules_from(keys + "\nrules: []"); });
  };
  EXPECT_THAT(fault("normalize_to: 4"), HasSubstr("counts only in a vote"));
  for (const char* value : {"0", "-1", "2.5", "yes", "10001"})
    EXPECT_THAT(fault(std::string("mode: vote\nnormalize_to: ") + value), HasSubstr("normalize_to"))
        << value;
}

}  // namespace
}  // namespace riddle
