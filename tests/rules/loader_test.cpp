#include "rules/file/rule_writer.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

std::string fault_in(const std::string& body) {
  return error_of([&] { rules_from(body); });
}

// The condition stands on line 6, from column 9.
std::string fault_in_condition(const std::string& condition) {
  return fault_in("rules:\n  - id: a\n    then: spam\n    when:\n      - " + condition + "\n");
}

std::string fault_in_rule(const std::string& keys) {
  return fault_in("rules: [{id: a, when: {size: {gt: 1}}, then: spam, " + keys + "}]");
}

TEST(Loader, NamesThePlaceTheCauseAndTheWayOut) {
  EXPECT_EQ(fault_in_condition("subjet: {has: x}"),
            R"(test.yaml:6:9: unknown field "subjet"; did you mean "subject"?)");
  EXPECT_EQ(fault_in_condition("body: {contians: x}"),
            R"(test.yaml:6:16: unknown operator "contians"; did you mean "contains"?)");
  EXPECT_THAT(fault_in_rule("acton: reject"), HasSubstr("did you mean \"action\"?"));
  EXPECT_THAT(fault_in_condition("List-Id: {has: x}"), HasSubstr("header.list-id"));
}

TEST(Loader, ReportsAllFaultsAtOnce) {
  const std::string faults =
      fault_in("mode: vot\nrules:\n  - {id: a b, when: {bdy: {has: x}}}\n  - 7\n");
  for (const char* fault :
       {":2:7: unknown mode", ":4:5: \"then\" is missing", ":4:10: \"a b\" cannot be",
        ":4:22: unknown field", ":5:5: a rule must be"}) {
    EXPECT_THAT(faults, HasSubstr(fault));
  }
}

TEST(Loader, RefusesConditionsThatCannotMeanWhatTheyLookLike) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"body: free", "needs an operator"},
      {"body: {has: }", "has no value"},
      {"body: {has:free}", "put a space after each colon"},
      {"body: {has: hello, world}", "quote text that has a comma"},
      {"body: {has: '!!!'}", "use \"contains\""},
      {"body: {gt: 3}", "does not apply to body"},
      {"size: {gt: '1,000'}", "must be a number"},
      {"client.ip: {in: [192.0.2.0/33]}", "not an IP address"},
      {"client.ip: {is: 192.0.2}", "not an IP address"},
      {"from: {is: '@example.org'}", "use \"under\""},
      {"url.domain: {is: 'http://a.example/page'}", "is not a domain"},
      {"defect: {is: bad-base46}", "did you mean \"bad-base64\"?"},
      {"not: [body: {has: a}, body: {has: b}]", "takes one condition"},
      {"any: []", "has no conditions"},
      {"body: {in: {file: nowhere.txt}}", "nowhere.txt: cannot read"},
      {"body: {matches: [abc]}", "single quotes"},
      {R"(body: {matches: "\bword\b"})", "single quotes"},
      {R"(body: {matches: "\d+"})", "single quotes"},
      {"body: {has: !important }", "quote text that starts with !"}};
  for (const auto& [condition, fault] : cases) {
    EXPECT_THAT(fault_in_condition(condition),
                testing::AllOf(HasSubstr("test.yaml:6:"), HasSubstr(fault)))
        << condition;
  }
}

TEST(Loader, GivesTheReasonForARegexThatNeitherEngineTakes) {
  EXPECT_THAT(fault_in_condition("body: {matches: '(a'}"),
              HasSubstr(":6:25: \"(a\" is a regex that cannot be used: missing closing"));
  EXPECT_THAT(fault_in_condition(R"(body: {matches: '(a)\2'})"), HasSubstr("non-existent"));
  EXPECT_THAT(fault_in_condition("body: {matches: '(?<!b+)a'}"), HasSubstr("lookbehind"));
  EXPECT_THAT(fault_in_condition("body: {matches: 'a*'}"), HasSubstr("matches empty text"));
}

TEST(Loader, RefusesRepliesThatAnMtaWouldNot) {
  EXPECT_THAT(fault_in_rule("action: reject, reply: 451 4.7.1 No"), HasSubstr("needs a 5xx"));
  EXPECT_THAT(fault_in_rule("action: reject, reply: 550 4.7.1 No"),
              HasSubstr("must start with 5."));
  EXPECT_THAT(fault_in_rule(R"(reply: "550 a\r\nb")"), HasSubstr("one line of ASCII"));
  EXPECT_THAT(fault_in_rule("action: redirect"), HasSubstr("redirect_to"));
}

TEST(Loader, RefusesWhatYamlCppLetsThrough) {
  EXPECT_THAT(fault_in("rules: []\nrules: []\n"),
              HasSubstr(":3:1: duplicate key \"rules\", first on line 2"));
  EXPECT_THAT(fault_in("rules: &a [*a]\n"), HasSubstr("alias is inside what it names"));
  EXPECT_THAT(fault_in("rules: []\n---\nrules: []\n"), HasSubstr("second YAML document"));
  const std::string rule = "    when: {size: {gt: 1}}\n    then: spam\n    description: \"open\n";
  EXPECT_THAT(fault_in("rules:\n  - id: a\n" + rule), HasSubstr(":6:18: this quote is not closed"));
  EXPECT_THAT(fault_in("rules:\n  - id: a\n" + rule + "  - id: b\"\n"),
              HasSubstr(":6:18: this quote is not closed"));
}

TEST(Loader, NamesWhatPastingBringsAlong) {
  EXPECT_THAT(fault_in("mode:\u00a0vote\nrules: []\n"), HasSubstr("no-break space"));
  EXPECT_THAT(fault_in("rules:\n\t- id: a\n"), HasSubstr("not tabs"));
}

TEST(Loader, TakesAliasesButNotOnesThatExplode) {
  const RuleSet set = rules_when({"&c {body: {has: x}}", "*c"});
  EXPECT_EQ(set.rules[0].when, set.rules[1].when);
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_THAT(fault_in(bomb), HasSubstr("aliases expand past the limit"));
}

TEST(Loader, RefusesFilesPastItsLimits) {
  EXPECT_THAT(fault_in("rules: " + repeated("[", 65) + repeated("]", 65)),
              HasSubstr("limit of 64 levels"));
  EXPECT_THAT(fault_in("rules: " + repeated("[a,", 1'000'000)), HasSubstr("limit of 64 levels"));
  const TempFolder folder;
  const Strings paths{folder.write("big.yaml", std::string(17 << 20, '#'))};
  EXPECT_THAT(error_of([&] { load_rules(paths); }), HasSubstr("limit of 16 MB"));
}

TEST(Loader, NeverTakesAnUnfinishedFileForAnEmptySet) {
  EXPECT_THAT(error_of([] { parse_rules("# only a comment\n", "f"); }),
              HasSubstr("f:1:1: the file is empty"));
  EXPECT_THAT(fault_in(""), HasSubstr("\"rules\" is missing"));
  EXPECT_THAT(fault_in("rules:\n"), HasSubstr(":2:1: \"rules\" has no value"));
  EXPECT_THAT(rules_from("rules: []").rules, IsEmpty());
  const TempFolder folder;
  folder.write("list", "");
  EXPECT_THAT(error_of([&] { rules_when({"helo: {in: {file: list}}"}, folder.path("r")); }),
              HasSubstr("the list is empty"));
}

TEST(Loader, RefusesEveryBeginningOfALearnedFile) {
  const std::string whole =
      to_learned_yaml(rules_when({"body: {has: a}", "body: {has: b}"}), "", "");
  EXPECT_EQ(parse_rules(whole, "f").rules.size(), 2);
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    ASSERT_NE(error_of([&] { parse_rules(whole.substr(0, size), "f"); }), "") << size;
  }
}

TEST(Loader, NamesTheLineOfABadListEntry) {
  const TempFolder folder;
  folder.write("nets", "192.0.2.0/24\n\n192.0.2.300\n");
  EXPECT_THAT(error_of([&] { rules_when({"client.ip: {in: {file: nets}}"}, folder.path("r")); }),
              HasSubstr("nets:3:1: \"192.0.2.300\" is not an IP address"));
}

TEST(Loader, RefusesANewerVersionAndADuplicateId) {
  EXPECT_THAT(error_of([] { parse_rules("version: 2\nrules: []", "f"); }),
              HasSubstr("f:1:10: version \"2\""));
  EXPECT_THAT(fault_in("rules:\n" + repeated("  - {id: a, when: {size: {gt: 1}}, then: x}\n", 2)),
              HasSubstr(":4:10: duplicate rule id"));
}

}  // namespace
}  // namespace riddle
