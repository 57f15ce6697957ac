#include "base/clock.h"
#include "base/strings.h"
#include "rules/explain/reasons.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

// Each rule triggers on its id as a word.
RuleSet point_rules() {
  std::string yaml = "rules:\n";
  for (const auto& [word, points] : std::map<std::string, std::string>{{"nudge", "1.5"},
                                                                       {"five", "5"},
                                                                       {"ten", "+10"},
                                                                       {"less", "-2"},
                                                                       {"zero", "0"},
                                                                       {"tenth", "0.1"},
                                                                       {"fifth", "0.2"}}) {
    yaml +=
        fmt::format("  - {{id: {0}, when: {{body: {{has: {0}}}}}, points: {1}}}\n", word, points);
  }
  return rules_from(yaml, "points.yaml");
}

RuleSet vote(const std::string& heading) {
  return rules_from("mode: vote\n" + heading + R"(
rules:
  - {id: buy, when: {body: {has: buy}}, then: spam, weight: 2}
  - {id: tea, when: {body: {has: tea}}, then: ham, weight: 2}
  - {id: cup, when: {body: {has: cup}}, then: ham, weight: 1}
  - {id: news, when: {body: {has: news}}, then: news, weight: 9}
)");
}

// The label, the points, and the threshold that they reach.
std::string judged(RuleSet set, const std::string& body, const Thresholds& thresholds = {}) {
  const Matcher matcher({std::move(set), point_rules()});
  const Verdict verdict =
      judge_message(matcher, with_body(body), {.thresholds = thresholds}).verdict;
  double sum = 0;
  for (const PointSource& source : sources_of_points(verdict)) sum += source.points;
  EXPECT_NEAR(sum, verdict.points.total(), 1e-9);
  constexpr std::array kReached{"", "", " hold", " quarantine", " reject"};
  return fmt::format("{} {}{}", verdict.label, verdict.points.total(),
                     kReached.at(static_cast<std::size_t>(verdict.reached)));
}

TEST(Points, OfAVoteAreFiveAndSpamsLead) {
  EXPECT_EQ(judged(vote(""), "buy"), "spam 7");
  EXPECT_EQ(judged(vote(""), "buy cup"), "spam 6");
  EXPECT_EQ(judged(vote("bias: {ham: 3}"), "buy"), "ham 4");
  EXPECT_EQ(judged(vote("bias: {ham: 3}"), "buy nudge"), "spam 5.5");
  EXPECT_EQ(judged(vote(""), "buy cup less"), "ham 4");
}

TEST(Points, OfAVoteThatFallsToItsDefaultComeFromItsBias) {
  EXPECT_EQ(judged(vote("default: ham\nbias: {ham: 3}"), "hello"), "ham 2");
  EXPECT_EQ(judged(vote("default: ham"), "hello"), "ham 0");
  EXPECT_EQ(judged(vote("default: ham"), "buy tea nudge"), "ham 1.5");
  EXPECT_EQ(judged(vote("bias: {ham: 3}"), "hello"), "ham 0");
}

TEST(Points, LeaveATieAndADefaultAloneUnlessTheyPushTheOtherWay) {
  EXPECT_EQ(judged(vote("default: ham\nbias: {ham: 1}"), "buy cup zero"), "ham 5");
  EXPECT_EQ(judged(vote("default: ham\nbias: {ham: 1}"), "buy cup tenth"), "spam 5.1");
  EXPECT_EQ(judged(vote("default: ham\nbias: {spam: 3}"), "less"), "ham 6");
  const RuleSet strict = rules_from("default: spam\nrules: []");
  EXPECT_EQ(judged(strict, "hello", {.spam = 6}), "spam 0");
  EXPECT_EQ(judged(strict, "nudge"), "spam 1.5");
  EXPECT_EQ(judged(strict, "less"), "ham -2");
  const RuleSet other = rules_from("default: news\nrules: []");
  EXPECT_EQ(judged(other, "nudge"), "news 1.5");
  EXPECT_EQ(judged(other, "five"), "spam 5");
}

TEST(Points, NeverChangeAListsRuleOrAVoteForAnotherLabel) {
  const RuleSet list = rules_from(
      "rules: [{id: a, when: {body: {has: tea}}, then: ham}, {id: b, when: {body: {has: buy}}, "
      "then: spam}]");
  const Thresholds thresholds{5, 10, 15};
  EXPECT_EQ(judged(list, "tea ten five", thresholds), "ham 15");
  EXPECT_EQ(judged(list, "buy ten five", thresholds), "spam 15");
  EXPECT_EQ(judged(list, "buy less", thresholds), "spam -2");
  EXPECT_EQ(judged(vote(""), "news ten five", thresholds), "news 11");
}

TEST(Thresholds, HoldFromTheirValuesUp) {
  const RuleSet none = rules_from("rules: []");
  const Thresholds thresholds{5, 10, 15};
  EXPECT_EQ(judged(none, "five", thresholds), "spam 5");
  EXPECT_EQ(judged(none, "ten", thresholds), "spam 10 quarantine");
  EXPECT_EQ(judged(none, "ten five", thresholds), "spam 15 reject");
  EXPECT_EQ(judged(none, "ten", {.reject = 15, .hold = 10}), "spam 10 hold");
  EXPECT_EQ(judged(none, "ten five less nudge", thresholds), "spam 14.5 quarantine");
  EXPECT_EQ(judged(none, "tenth fifth", {.spam = 0.3}), "spam 0.3");
  EXPECT_EQ(judged(vote(""), "cup", {.spam = 4}), "spam 4");
  EXPECT_EQ(judged(vote(""), "buy", {.spam = 12, .quarantine = 12}), "ham 7");
}

TEST(Points, ThatTipAVoteAreNamedBeforeThoseWhoVotedForTheNewLabel) {
  const Matcher matcher({vote("bias: {ham: 1}"), point_rules()});
  const Verdict verdict = verdict_on(matcher, with_body("buy tea five less zero"));
  EXPECT_THAT(verdict.reasons(), ElementsAre("five", "buy"));
  EXPECT_THAT(ids_of(verdict.against), ElementsAre("tea"));
  EXPECT_THAT(ids_of(verdict.point_rules), ElementsAre("five", "less", "zero"));
}

TEST(PointRule, IsRefusedWithAnythingThatDecides) {
  for (const char* more : {"then: spam", "action: reject", "weight: 2"}) {
    EXPECT_THAT(error_of([&] {
                  rules_from(fmt::format(
                      "rules:\n  - {{id: a, when: {{size: {{gt: 1}}}}, points: 1, {}}}", more));
                }),
                testing::ContainsRegex("test.yaml:3:[0-9]+: a rule with points decides nothing"));
  }
  EXPECT_THAT(
      error_of([] { rules_from("rules:\n- id: a\n  when: {size: {gt: 1}}\n  points: 1,5"); }),
      HasSubstr("points must be a number"));
}

TEST(Expiry, TurnsARuleOffAfterItsDayForItselfAndForReferences) {
  const Matcher matcher({rules_from(R"(rules:
  - {id: wave, when: {body: {has: buy}}, then: spam, expires: 2027-01-31}
  - {id: after, when: {not: {rule: wave}}, then: news}
)")});
  const auto label_at = [&](std::time_t now) {
    Scan scan(matcher, nullptr, now);
    scan.text(FieldKind::body, "buy");
    scan.close(Stage::end);
    return std::string(scan.final_verdict().label);
  };
  const std::time_t midnight = end_of_day("2027-01-31").value_or(0);
  EXPECT_EQ(local_time(midnight), "2027-02-01 00:00");
  EXPECT_EQ(label_at(midnight - 1), "spam");
  EXPECT_EQ(label_at(midnight), "news");
}

TEST(Expiry, MustBeARealDay) {
  for (const char* day :
       {"2027-02-30", "31.01.2027", "2027-1-31", "27-01-31", "2027-01-31 12:00", "never"}) {
    EXPECT_THAT(
        error_of([&] {
          rules_from(fmt::format(
              "rules: [{{id: a, when: {{size: {{gt: 1}}}}, then: b, expires: '{}'}}]", day));
        }),
        HasSubstr("is not a day"))
        << day;
  }
}

}  // namespace
}  // namespace riddle
