#include <gmock/gmock.h>

#include "base/random.h"
#include "mail/parser.h"
#include "rules/import/foreign_regex.h"
#include "rules/import/logic.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Exponential on a run of the letter that no `b` follows.
const std::string kExplosive = "'(a+)+(?=b)'";
const std::string kLongRun = std::string(60, 'a');

TEST(Backtracking, LookAroundAndBackReferencesWorkInEveryKindOfField) {
  for (const std::string field : {"subject", "raw.header.subject", "body", "raw.body", "sa.body"}) {
    const auto finds = [&](const std::string& regex, const std::string& text) {
      return triggers("{" + field + ": {matches: '" + regex + "'}}",
                      "Subject: " + text + "\n\n" + text + "\n");
    };
    EXPECT_TRUE(finds("free(?! software)", "free software, free beer")) << field;
    EXPECT_FALSE(finds("free(?! software)", "free software")) << field;
    EXPECT_TRUE(finds("(?<=un)paid", "unpaid")) << field;
    EXPECT_FALSE(finds("(?<=un)paid", "prepaid")) << field;
    EXPECT_TRUE(finds(R"(\b(\w+) \1\b)", "buy now now")) << field;
    EXPECT_FALSE(finds(R"(\b(\w+) \1\b)", "buy now nowhere")) << field;
  }
  EXPECT_TRUE(triggers("{subject: {matches: '(?<!x)É.(?=e)'}}", "Subject: éée\n\n"));
}

TEST(Backtracking, AMatchMaySpanThePiecesOfABody) {
  const Matcher matcher({rules_when({R"({body: {matches: '(\d{4}) again \1'}})"})});
  const ParserOptions options;
  Scan scan(matcher);
  MessageParser parser(options, scan);
  for (const char c : with_body("pin 1234 again 1234")) parser.feed({&c, 1});
  parser.finish();
  EXPECT_EQ(scan.final_verdict().label, kSpam);
}

TEST(Backtracking, AtALimitNeitherAConditionNorItsNotHolds) {
  for (const std::string field :
       {"subject", "body", "sa.body", "postfix.body", "rcpt", "rcpt.every"}) {
    const std::string test = "{" + field + ": {matches: " + kExplosive + "}}";
    const Matcher matcher({rules_when({test, "{not: " + test + "}"})});
    const Verdict verdict = verdict_on(matcher, "Subject: " + kLongRun + "\n\n" + kLongRun + "\n",
                                       {.recipients = {std::string(60, 'a') + "@c.example"}});
    EXPECT_EQ(verdict.label, kHam) << field;
    EXPECT_THAT(ids_of(verdict.undecided), ElementsAre("r1", "r2")) << field;
    const Verdict plain =
        verdict_on(matcher, "Subject: ac\n\nac\n", {.recipients = {"ac@c.example"}});
    EXPECT_THAT(ids_of(plain.rules), ElementsAre("r2")) << field;
    EXPECT_THAT(plain.undecided, IsEmpty()) << field;
  }
}

TEST(Backtracking, OneRegexAtItsLimitLeavesTheOthersTheirSteps) {
  const Matcher matcher(
      {rules_when({"{sa.body: {matches: " + kExplosive + "}}", "{sa.body: {matches: 'x(?=y)'}}"})});
  std::string paragraphs;
  for (int i = 0; i < 100; ++i) paragraphs += kLongRun + "\n\n";
  const Verdict verdict = verdict_on(matcher, with_body(paragraphs + "xy"));
  EXPECT_THAT(ids_of(verdict.rules), ElementsAre("r2"));
  EXPECT_THAT(ids_of(verdict.undecided), ElementsAre("r1"));
}

TEST(Backtracking, AnUndecidedConditionMayBeAwaitedAndHandedOn) {
  const Matcher matcher({rules_when({"{not: {from.verified: {matches: " + kExplosive + "}}}"})});
  Scan possible(matcher);
  possible.text(FieldKind::from_verified, kLongRun);
  Scan scan = scan_message(matcher, with_body("hi"), {});
  EXPECT_EQ(scan.final_verdict().label, kSpam);
  EXPECT_EQ(scan.with(possible.true_conditions()).final_verdict().label, kHam);
  scan.await(possible.true_conditions());
  EXPECT_FALSE(scan.early_verdict().has_value());
}

TEST(Backtracking, DeeplyNestedRepeatsLoadAndMatch) {
  std::string regex = "c";
  for (int depth = 0; depth < 45; ++depth) regex.insert(0, "(?:").append(")*");
  for (const std::string field : {"subject", "sa.body"})
    EXPECT_TRUE(triggers("{" + field + ": {matches: '" + regex + "k'}}", "Subject: cck\n\n"))
        << field;
}

TEST(Backtracking, ScanningFromEachStartCountsAsWork) {
  std::size_t steps = kMaxStepsOfRegex;
  EXPECT_TRUE(BacktrackingRegex("a*+(?=[bc])", RegexInput::bytes)
                  .search(std::string(100'000, 'a'), 1, steps)
                  .is_cut_short);
  EXPECT_EQ(steps, 0);
}

TEST(Backtracking, MemoryIsBounded) {
  std::size_t steps = SIZE_MAX;
  EXPECT_TRUE(BacktrackingRegex("^(a|b)*(?=c)", RegexInput::bytes)
                  .search(std::string(500'000, 'a'), 1, steps)
                  .is_cut_short);
}

TEST(Backtracking, PastItsPartOfALongBodyOnlyASuspectedMatchIsUndecided) {
  const Matcher matcher({rules_when({"{not: {body: {matches: 'free(?! software)'}}}"})});
  std::string padding;
  while (padding.size() <= kMaxBytesForBacktracking) padding += "word after word\n";
  EXPECT_EQ(verdict_on(matcher, with_body(padding)).label, kSpam);
  EXPECT_THAT(verdict_on(matcher, with_body("free beer " + padding)).undecided, IsEmpty());
  EXPECT_THAT(ids_of(verdict_on(matcher, with_body(padding + "free beer")).undecided),
              ElementsAre("r1"));
}

TEST(Backtracking, AByteFieldIsCountedAsInPerl) {
  const auto has_at_least = [](int count, const std::string& regex, const std::string& body) {
    const std::string test = "{sa.rawbody: {matches: '" + regex + "', at_least: ";
    const Matcher matcher({rules_when(
        {test + std::to_string(count + 1) + "}}", test + std::to_string(count) + "}}"})});
    return ids_of(verdict_on(matcher, with_body(body)).rules) ==
           std::vector<std::string_view>{"r2"};
  };
  EXPECT_TRUE(has_at_least(3, "<.*?>", "<a><b><c>"));
  EXPECT_TRUE(has_at_least(2, "aa", "aaaaa"));
  // At the start, after "bb", before the line end and after it; and "bb" itself.
  EXPECT_TRUE(has_at_least(5, "b*", "abbc"));
}

std::string random_regex(Random& random, int depth) {
  const Strings atoms{"a", "b", "A",   " ",   "-",    "ab",  ".", "\\b",
                      "^", "$", "\\w", "\\s", "[^a]", "\\.", "é", "_"};
  const Strings repeats{"", "", "", "", "", "?", "*", "+", "{2}", "{0,9}", "{1,6}?"};
  const Strings groups{"(?:", "(", "(?=", "(?!"};
  std::string regex;
  for (std::size_t i = 0, count = 1 + random.below(3); i < count; ++i) {
    const bool is_group = depth > 0 && random.below(5) == 0;
    const std::string atom =
        is_group ? groups[random.below(groups.size())] + random_regex(random, depth - 1) + ")"
                 : atoms[random.below(atoms.size())];
    const bool repeats_ill = atom == "\\b" || atom == "^" || atom == "$" || atom == "é";
    regex += atom + (repeats_ill ? "" : repeats[random.below(repeats.size())]);
  }
  return random.below(6) == 0 ? regex + "|" + random_regex(random, 0) : regex;
}

// Whichever plain operator, prefilter or engine a regex ends up with.
TEST(Backtracking, AnImportedRegexMatchesJustWhatPcreAloneWould) {
  Random random(1);
  const Strings pieces{"a", "b", "A", "B", " ", "-", ".", "é", "_", "\n", "ab"};
  const Strings flags{"", "i", "i", "is", "m"};
  std::vector<BacktrackingRegex> plain;
  RuleSet set;
  Strings bodies{"\\ba b\\b", "\\b(?:ab|a-b)\\b", "^ab$", "^(a|b)$", "a\\.b|ab", "\\ba\\b|\\bb\\b"};
  while (bodies.size() < 300) bodies.push_back(random_regex(random, 2));
  for (const std::string& body : bodies) {
    const ForeignRegex regex{body, plain.size() < 6 ? "i" : flags[random.below(flags.size())]};
    plain.emplace_back(regex.text(), RegexInput::bytes);
    set.rules.push_back({.id = regex.text(),
                         .when = as_when(expression_of(condition_of({FieldKind::sa_uri}, regex))),
                         .points = 1});
  }
  const Matcher matcher({set});
  for (int round = 0; round < 400; ++round) {
    std::string value;
    for (std::size_t length = random.below(8); length > 0; --length)
      value += pieces[random.below(pieces.size())];
    Scan scan(matcher);
    scan.text(FieldKind::sa_uri, value);
    for (std::size_t i = 0; i < plain.size(); ++i) {
      ASSERT_EQ(scan.truth_of(matcher.rules()[i].root) == Truth::yes,
                plain[i].search(value).matches > 0)
          << set.rules[i].id << " on " << testing::PrintToString(value);
    }
  }
}

}  // namespace
}  // namespace riddle
