#include "base/strings.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

const std::string kBuyRule = "rules: [{id: buy, when: {body: {has: buy}}, points: 0}]";

std::string fault_in(std::vector<RuleSet> sets, std::vector<FileOrder> orders = {}) {
  return error_of([&] { const Matcher matcher(std::move(sets), std::move(orders)); });
}

TEST(Reference, ReachesLaterRulesAndOtherFiles) {
  const Matcher matcher({rules_when({"rule: r2, rule: buy", "rule: [buy, r3], body: {has: now}",
                                     "body: {has: never}"}),
                         rules_from(kBuyRule, "other.yaml")});
  EXPECT_THAT(verdict_on(matcher, with_body("buy now")).reasons(), ElementsAre("r1"));
  EXPECT_EQ(verdict_on(matcher, with_body("buy")).label, "ham");
}

TEST(Reference, ToAnUnknownRuleOrInACycleIsAnErrorWithItsLine) {
  EXPECT_THAT(
      fault_in({rules_when({"size: {gt: 1}", "rule: r11"})}),
      testing::MatchesRegex("test.yaml:4:[0-9]+: unknown rule \"r11\"; did you mean \"r1\"\\?"));
  EXPECT_THAT(fault_in({rules_when({"rule: r2", "not: {rule: r3}", "rule: r1"})}),
              testing::ContainsRegex("test.yaml:5:[0-9]+: .* cycle: r1 -> r2 -> r3 -> r1"));
  EXPECT_THAT(fault_in({rules_when({"rule: r1"})}), HasSubstr("cycle: r1 -> r1"));
}

TEST(Reference, ToAnotherFileMustMeanOneRuleWhereverItsOwnIsUsed) {
  const std::vector sets{rules_when({"rule: buy"}), rules_from(kBuyRule, "a.yaml"),
                         rules_from(kBuyRule, "b.yaml")};
  EXPECT_EQ(fault_in(sets, {{0, 1}, {2}}), "");
  EXPECT_THAT(fault_in(sets), HasSubstr("several files have a rule \"buy\""));
  EXPECT_THAT(fault_in(sets, {{0, 1}, {0, 2}}), HasSubstr("several files"));
  EXPECT_THAT(fault_in(sets, {{0, 1}, {0}}), HasSubstr("is in a.yaml; name that file"));
  RuleSet learned = sets[1];
  learned.is_learned = true;
  EXPECT_THAT(fault_in({sets[0], learned}), HasSubstr("the next retraining may drop"));
}

TEST(Reference, PastALimitIsRefusedOnce) {
  const auto chain = [](std::size_t length, std::string_view form) {
    Strings whens;
    for (std::size_t i = 2; i <= length; ++i) whens.push_back(fmt::format(fmt::runtime(form), i));
    whens.emplace_back("size: {gt: 1}");
    return fault_in({rules_when(whens)});
  };
  EXPECT_EQ(chain(100, "rule: r{0}"), "");
  for (const std::string& fault :
       {chain(101, "rule: r{0}"), chain(5000, "rule: r{0}"), chain(60, "rule: [r{0}, r{0}]")}) {
    EXPECT_THAT(split(fault, '\n'), ElementsAre(HasSubstr("past the limit")));
  }
}

TEST(AtLeast, CountsTheConditionsThatHold) {
  const std::string when =
      "{at_least: 2, of: [body: {has: a}, body: {has: b}, {body: {has: c}, to: {exists: true}}]}";
  EXPECT_FALSE(triggers(when, with_body("a a")));
  EXPECT_TRUE(triggers(when, with_body("c a")));
  EXPECT_THAT(error_of([] { rules_when({"{at_least: 3, of: [size: {gt: 1}, size: {gt: 2}]}"}); }),
              HasSubstr("at_least must be from 1 to 2"));
  EXPECT_THAT(error_of([] { rules_when({"at_least: 1, of: [size: {gt: 1}]"}); }),
              HasSubstr("with no - between them"));
}

// The largest count that holds, with the body in one piece and byte by byte.
std::size_t count_of_matches(const std::string& test, const std::string& body) {
  Strings whens;
  for (int count = 9; count > 0; --count)
    whens.push_back(fmt::format("body: {{{}, at_least: {}}}", test, count));
  const Matcher matcher({rules_when(whens)});
  Scan scan(matcher);
  for (const char c : body) scan.append(FieldKind::body, {&c, 1});
  scan.end_value(FieldKind::body);
  EXPECT_EQ(scan.triggered(), scan_message(matcher, with_body(body), {}).triggered());
  return scan.triggered().size();
}

TEST(Count, IsOfMatchesThatDoNotOverlap) {
  EXPECT_EQ(count_of_matches("has: free", "Free freedom FREE, free"), 3);
  EXPECT_EQ(count_of_matches("has: [free gift, win, WIN]", "win a free gift"), 2);
  EXPECT_EQ(count_of_matches("contains: '!!'", "a!!!!! b!!"), 3);
  EXPECT_EQ(count_of_matches(R"(matches: '\d+')", "12345 and 67"), 2);
  EXPECT_EQ(count_of_matches(R"(matches: '\$\d{2,3}\b')", "$12 $1234 $123"), 2);
  EXPECT_EQ(count_of_matches("matches_verbatim: '(?m)^[A-Z]+$'", "ONE\ntwo\nTHREE"), 2);
}

TEST(Count, GoesOverAllValuesOfAField) {
  EXPECT_TRUE(triggers("header.received: {contains: from, at_least: 2}",
                       "Received: from a\nReceived: from b\n\n"));
  for (const char* when : {"from: {contains: a, at_least: 2}", "body: {is: a, at_least: 2}",
                           "macro.i: {has: a, at_least: 2}"}) {
    EXPECT_THAT(error_of([&] { rules_when({when}); }), HasSubstr("at_least counts what")) << when;
  }
  EXPECT_THAT(error_of([] { rules_when({"body: {at_least: 2}"}); }),
              HasSubstr("needs an operator"));
}

}  // namespace
}  // namespace riddle
