// The indexes against a plain search.
#include <set>

#include "base/strings.h"
#include "rules/phrase_index.h"
#include "rules/short_literals.h"
#include "tests/support.h"

namespace riddle {
namespace {

using Found = std::set<ConditionId>;

Strings draw(Random& random, const Strings& items, std::size_t count) {
  Strings drawn;
  while (drawn.size() < count) drawn.push_back(random.pick(items));
  return drawn;
}

TEST(ShortLiterals, FindWhatAPlainSearchFinds) {
  const Strings bytes{"a", "b", "!", "\xff"};
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    const std::string text = join(draw(random, bytes, random.below(200)), "");
    ShortLiterals literals;
    Found expected;
    for (ConditionId id = 0; id < 20; ++id) {
      const std::string literal = join(draw(random, bytes, 1 + random.below(6)), "");
      if (literals.add(literal, id) && contains(text, literal)) expected.insert(id);
    }
    Hits hits;
    ShortLiterals::Progress progress = 0;
    for (const auto piece : chunks_of(text, 50, random)) literals.match(piece, progress, hits);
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

}  // namespace
}  // namespace riddle
