#include "mail/text/words.h"

#include "base/strings.h"
#include "mail/text/fold.h"
#include "tests/support.h"

namespace riddle {
namespace {

TEST(Fold, GivesWhatAReaderWouldCallTheSameText) {
  EXPECT_EQ(fold(" \tStraße\r\n  ＦＲＥＥ\u00a0𝐕iagra ﬁ E\u0301 ΣΟΦΟΣ "),
            "strasse free viagra fi é σοφοσ");
  EXPECT_EQ(fold("vi\u200ba\u00adg\u2060r\u202ea\x01\ufeff"), "viagra");
}

TEST(Words, AreRunsOfLettersAndDigits) {
  EXPECT_THAT(words_of("Don't e-mail_me: $100, 50%! привет"),
              ElementsAre("don", "t", "e", "mail", "me", "$", "100", "50", "%", "привет"));
}

TEST(Words, InScriptsWithoutSpacesAreSingleCharacters) {
  EXPECT_THAT(words_of("免费iPhoneです ฟรี 한국어"),
              ElementsAre("免", "费", "iphone", "で", "す", "ฟ", "รี", "한국어"));
}

TEST(FoldAndWords, DoNotDependOnHowTheTextIsCut) {
  const Strings pieces{"a",
                       "E",
                       " ",
                       "\n",
                       "\u0301",
                       "\u0323",
                       "\u200b",
                       "ß",
                       "日",
                       "\u1100",
                       "\u1161",
                       "$",
                       ".",
                       "\u00a0",
                       "\x01",
                       "ﷺ",
                       std::string(100, 'x'),
                       repeated("\u0301", 40)};
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    TextFolder folder;
    WordSplitter splitter;
    std::string whole;
    std::string folded;
    Strings words;
    const auto take = [&](std::string_view text, bool last) {
      folded += text;
      splitter.feed(text, last, [&](Words batch) {
        for (const Word& word : batch) words.emplace_back(word.text());
      });
    };
    for (std::size_t left = random.below(30); left > 0; --left) {
      const std::string& piece = random.pick(pieces);
      whole += piece;
      take(folder.feed(piece), false);
    }
    take(folder.finish(), true);
    ASSERT_EQ(folded, fold(whole)) << printable(whole);
    ASSERT_EQ(words, words_of(whole)) << printable(whole);
  }
}

}  // namespace
}  // namespace riddle
