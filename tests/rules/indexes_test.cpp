// The indexes against a plain search.
#include <set>

#include "base/strings.h"
#include "rules/match/pattern_set.h"
#include "rules/match/phrase_index.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

using Found = std::set<ConditionId>;

Strings draw(Random& random, const Strings& items, std::size_t count) {
  Strings drawn;
  while (drawn.size() < count) drawn.push_back(random.pick(items));
  return drawn;
}

TEST(PatternStream, FindsTheSubstringsThatAPlainSearchFinds) {
  const Strings bytes{"a", "E", "\\", std::string(1, '\0'), "\xff"};
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    const std::string text = join(draw(random, bytes, random.below(200)), "");
    std::vector<Pattern> literals;
    Found expected;
    for (ConditionId id = 0; id < 20; ++id) {
      literals.push_back({id, join(draw(random, bytes, 1 + random.below(6)), ""), false});
      if (contains(text, literals.back().text)) expected.insert(id);
    }
    const PatternSet set(literals, RegexInput::bytes, true);
    PatternStream stream(set);
    Hits hits;
    for (const auto piece : chunks_of(text, 50, random)) stream.feed(piece, hits);
    ASSERT_EQ(Found(hits.begin(), hits.end()), expected) << printable(text);
  }
}

TEST(PhraseIndex, FindsWhatAPlainSearchFinds) {
  const Strings words{"a", "b", "cc", "dd", "sixteenlettersss", "sixteenlettersssx"};
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const std::string text = " " + join(draw(random, words, random.below(1500)), " ") + " ";
    PhraseIndex index;
    Found expected;
    for (ConditionId id = 0; id < 100; ++id) {
      const Strings phrase = draw(random, words, 1 + random.below(6));
      index.add(phrase, id);
      if (contains(text, " " + join(phrase, " ") + " ")) expected.insert(id);
    }
    Hits hits;
    PhraseIndex::Progress progress;
    WordSplitter splitter;
    for (const auto piece : chunks_of(text, round % 2 == 0 ? 10 : 20'000, random)) {
      splitter.feed(piece, false, [&](Words batch) { index.match(batch, progress, hits); });
    }
    ASSERT_EQ(Found(hits.begin(), hits.end()), expected) << text;
  }
}

TEST(DomainFields, AreSkippedOnlyWhenNoRuleCouldMatch) {
  const Strings labels{"a", "B", "co", "xn--bcher-kva", "bücher"};
  const Strings endings{".com", ".co.uk", ".com.", ".de"};
  Random random(1);
  const auto domain = [&] {
    return join(draw(random, labels, 1 + random.below(2)), ".") + random.pick(endings);
  };
  std::size_t triggered = 0;
  for (const std::string field : {"url.domain", "relay.domain"}) {
    for (int round = 0; round < 40; ++round) {
      const std::string when =
          field + (random.chance(0.5) ? ": {is: " : ": {under: ") + domain() + "}";
      const Matcher quick({rules_when({when})});
      // A rule that searches the field's text turns the short cut off.
      const Matcher plain({rules_when({when, field + ": {matches: 'absent[0-9]'}"})});
      for (int trial = 0; trial < 50; ++trial) {
        const std::string name = domain();
        const std::string message =
            fmt::format("Received: from {0} ({0} [93.184.216.34]) by mx\n\nhttp://{0}/\n", name);
        const std::string_view label = verdict_on(plain, message).label;
        ASSERT_EQ(verdict_on(quick, message).label, label) << when << " on " << name;
        triggered += label == kSpam ? 1 : 0;
      }
    }
  }
  EXPECT_GT(triggered, 40);
}

}  // namespace
}  // namespace riddle
