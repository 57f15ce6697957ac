#include "rules/check/examples.h"
#include "rules/check/idle_rules.h"
#include "rules/check/lint.h"
#include "rules/check/set_analysis.h"
#include "rules/explain/rule_diff.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

Strings findings_on(std::vector<RuleSet> sets) {
  Diagnostics diagnostics;
  const Matcher matcher(std::move(sets));
  lint_rules(matcher.sets(), diagnostics);
  warn_of_idle_rules(matcher, diagnostics);
  run_examples(matcher, {}, diagnostics);
  Strings lines;
  for (const Diagnostic& one : diagnostics.sorted()) lines.push_back(to_string(one));
  return lines;
}

Strings findings_when(const Strings& whens) { return findings_on({rules_when(whens)}); }

TEST(Analysis, KnowsReferencesCountsPointsAndExpiry) {
  EXPECT_THAT(findings_when({"body: {has: a}", "rule: r1, size: {gt: 1}"}),
              ElementsAre(HasSubstr("hidden by the earlier rule \"r1\"")));
  EXPECT_THAT(findings_when({"body: {has: a, at_least: 3}", "body: {has: a}"}), IsEmpty());
  EXPECT_THAT(
      findings_on(
          {rules_from(R"(default: ham
rules:
  - {id: nudge, when: {body: {has: a}}, points: 1}
  - {id: old, when: {body: {has: a}}, then: spam, expires: 2020-01-31, examples: {match: {body: a}}}
  - {id: new, when: {body: {has: a}}, then: spam})"),
           rules_from("rules: [{id: p, when: {body: {has: a}}, points: 1}]", "later.yaml")}),
      ElementsAre(HasSubstr("test.yaml:5:5: warning: rule \"old\" expired after 2020-01-31")));
}

TEST(Lint, WarnsOfANumberForALabelAndOfALazyRepeatInACount) {
  EXPECT_THAT(
      findings_on({rules_from(
          "rules: [{id: a, when: {raw.body: {matches: '<.*?>', at_least: 2}}, then: 1.5}]")}),
      ElementsAre(HasSubstr("write \"points: 1.5\""), HasSubstr("has a lazy repeat")));
}

TEST(Analysis, LetsOnePolicyOverrideWhatAnotherUses) {
  const std::vector sets{rules_when({"body: {has: a}"}, "first.yaml"),
                         rules_when({"body: {has: a b}"})};
  const auto warnings = [&](std::vector<FileOrder> orders) {
    Diagnostics diagnostics;
    warn_of_idle_rules(Matcher(sets, std::move(orders)), diagnostics);
    return diagnostics.sorted().size();
  };
  EXPECT_EQ(warnings({{0, 1}, {1}}), 0);
  EXPECT_EQ(warnings({{0, 1}, {0}}), 1);
}

TEST(Analysis, FindsRulesThatCanNeverTrigger) {
  for (const char* when :
       {"size: {gt: 10, lt: 11}", "body.capitals: {gt: 80}", "helo: {is: a}, all: [helo: {is: b}]",
        "body: {has: a b}, not: {body: {has: B}}", "header.x: {exists: false, has: a}",
        "from.domain: {under: a.example, is: b.example}",
        "client.ip: {in: 10.0.0.0/8, is: 11.0.0.1}"}) {
    EXPECT_THAT(findings_when({when}), ElementsAre(HasSubstr("\"r1\" can never trigger"))) << when;
  }
  EXPECT_THAT(findings_when({"rcpt: {is: a@b}, all: [rcpt: {is: c@d}]", "size: {ge: 10, le: 10}"}),
              IsEmpty());
}

TEST(Analysis, FindsRulesHiddenByEarlierOnes) {
  const std::vector<Strings> hidden{
      {"body: {has: free}", "body: {has: FREE money}, size: {gt: 3}"},
      {"size: {gt: 10}", "size: {ge: 20}"},
      {"from.domain: {under: a.example}", "from.domain: {is: x.a.example}"},
      {"client.ip: {in: 10.0.0.0/8}", "client.ip: {in: 10.1.0.0/16}"},
      {"body: {matches: 'a+b'}", "body: {matches: 'a+b'}, size: {gt: 3}"}};
  for (const Strings& pair : hidden) {
    EXPECT_THAT(findings_when(pair),
                ElementsAre(HasSubstr("\"r2\" is hidden by the earlier rule \"r1\"")))
        << pair[0];
    EXPECT_THAT(findings_when({pair[1], pair[0]}), IsEmpty()) << pair[0];
  }
  EXPECT_THAT(findings_when({"size: {gt: 5}", "size: {le: 5}", "body: {has: a}"}),
              ElementsAre(HasSubstr("hidden by earlier rules")));
}

TEST(Analysis, FindsAFileBehindADefaultRule) {
  EXPECT_THAT(
      findings_on({rules_from("default: ham\nrules: []", "a"), rules_from("rules: []", "b")}),
      ElementsAre(HasSubstr("b:1:1: warning: this file never decides")));
}

TEST(Analysis, WarnsOfLikelySlips) {
  EXPECT_THAT(findings_when({"header.List-Unsubscibe: {exists: true}"}),
              ElementsAre(HasSubstr("did you mean \"list-unsubscribe\"?")));
  EXPECT_THAT(findings_when({"header.x-our-own: {exists: true}", "header.to: {exists: true}"}),
              IsEmpty());
  EXPECT_THAT(findings_on({rules_from("default: reject\nrules: []")}),
              ElementsAre(HasSubstr("only a label")));
}

std::pair<Truth, Truth> exclusive_and_exhaustive(const Strings& whens) {
  const Matcher matcher({rules_when(whens)});
  const SetProperties properties = properties_of(matcher, 0);
  return {properties.mutually_exclusive, properties.exhaustive};
}

TEST(Analysis, TellsWhetherASetIsExclusiveAndExhaustive) {
  using enum Truth;
  EXPECT_EQ(exclusive_and_exhaustive({"body: {has: a}", "not: {body: {has: a}}, size: {le: 5}",
                                      "not: {body: {has: a}}, size: {gt: 5}"}),
            std::pair(yes, yes));
  EXPECT_EQ(exclusive_and_exhaustive({"size: {lt: 5}", "size: {gt: 5}"}), std::pair(yes, no));
  EXPECT_EQ(exclusive_and_exhaustive({"size: {le: 5}", "size: {ge: 5}"}), std::pair(no, yes));
  EXPECT_EQ(
      exclusive_and_exhaustive({"subject: {matches: '^a+$'}", "subject: {matches: '^b+$'}"}).first,
      unknown);
  EXPECT_EQ(
      exclusive_and_exhaustive({"from: {is: a@b.example}", "from.domain: {is: c.example}"}).first,
      unknown);
}

TEST(Examples, AreMadeIntoMessagesAndReportedWhenWrong) {
  EXPECT_THAT(
      findings_on({rules_from(R"(rules:
  - id: a
    when: [from.domain: {is: a.example}, url.domain: {is: b.example}, auth.user: {exists: false}]
    then: spam
    examples:
      match:
        - {from: Jo <jo@a.example>, body: see http://www.b.example}
        - {from.domain: a.example, url: "http://c.example"}
      no_match:
        - {from: jo@a.example, url.domain: b.example, auth.user: jo}
        - {from: jo@a.example, url.domain: www.b.example}
)")}),
      ElementsAre(
          HasSubstr(":9:11: rule \"a\" does not match this example; it fails at: url.domain is"),
          HasSubstr(":12:11: rule \"a\" matches this no_match example")));
}

TEST(RuleDiff, PairsRulesByIdAndNamesOnlyTheOneThatMoved) {
  const std::vector before{rules_when(
      {"size: {gt: 1}", "size: {gt: 2}", "size: {gt: 3}", "size: {gt: 4}", "size: {gt: 5}"})};
  std::vector after = before;
  std::vector<Rule>& rules = after[0].rules;
  rules[4].id = "new";
  rules[1].label = "ham";
  std::rotate(rules.begin(), rules.begin() + 3, rules.begin() + 4);
  const RuleDiff diff = diff_rules(before, after);
  EXPECT_THAT(ids_of(diff.added), ElementsAre("new"));
  EXPECT_THAT(ids_of(diff.removed), ElementsAre("r5"));
  ASSERT_EQ(diff.changed.size(), 2);
  EXPECT_EQ(diff.changed[0].rule->id + diff.changed[0].changes.at(0).key, "r4position");
  EXPECT_EQ(diff.changed[1].rule->id + diff.changed[1].changes.at(0).key, "r2then");
  EXPECT_TRUE(diff_rules(before, before).empty());
}

}  // namespace
}  // namespace riddle
