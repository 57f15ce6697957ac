// The text that the journal quotes for a rule.
#include "rules/explain/matched_text.h"

#include "base/strings.h"
#include "rules/operand.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

struct Quoted {
  Strings texts;
  std::size_t kept_bytes;
};

Quoted quoted_from(const Matcher& matcher, std::span<const std::string_view> body) {
  const Bits wanted = conditions_to_quote(matcher);
  MatchedValueNotes notes(wanted);
  Scan scan(matcher);
  scan.keep_values_in(notes);
  for (const std::string_view piece : body) scan.append(FieldKind::body, piece);
  scan.end_value(FieldKind::body);
  return {MatchedText(matcher).of(matcher.rules().front(), notes.values()),
          notes.values().text.size()};
}

TEST(MatchedText, IsThePhraseWhereverItStandsAndHoweverTheTextIsCut) {
  const std::string longest = join(Strings(kMaxPhraseWords - 1, "é"), " ") + " z";
  const Matcher matcher({rules_when({"{body: {has: [win, act now, " + longest + "]}}"})});
  const Strings phrases{"win", "act-now", longest};
  const Strings others{"darwin ", "Winter, ", "act ", "x ", "ÜBER ", std::string(200, 'w') + " "};
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    const std::string phrase = random.pick(phrases);
    std::string text;
    for (std::size_t i = random.below(1200); i > 0; --i) text += random.pick(others);
    text += phrase + " ";
    for (std::size_t i = random.below(50); i > 0; --i) text += random.pick(others);
    const auto pieces = chunks_of(text, round % 2 == 0 ? 300 : 100'000, random);
    ASSERT_EQ(quoted_from(matcher, pieces).texts, Strings{phrase}) << round;
  }
}

TEST(MatchedText, FollowsReferencesButNotNegations) {
  const Matcher matcher(
      {rules_when({"{rule: r2}, {not: {rule: r3}}, {body: {has: [c, d]}}, {rule: r2}",
                   "{body: {has: [a, b]}}", "{body: {has: [x, y]}}, {body: {has: z}}"})});
  EXPECT_EQ(quoted_from(matcher, std::array{std::string_view("x d b")}).texts, (Strings{"b", "d"}));
}

TEST(MatchedText, NeedsOnlyTheWordsAroundAPhrase) {
  const Matcher matcher({rules_when({"{body: {has: [win, act now]}}"})});
  const std::string half = join(Strings(5000, "word"), " ");
  const std::string text = half + " Act now " + half;
  const Quoted quoted = quoted_from(matcher, std::array{std::string_view(text)});
  EXPECT_EQ(quoted.texts, Strings{"act now"});
  EXPECT_LT(quoted.kept_bytes, 2 * kMaxPhraseWords * sizeof "word");
}

}  // namespace
}  // namespace riddle
