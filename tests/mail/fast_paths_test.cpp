// Each fast path against a plain way to get the same result.
#include <algorithm>

#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/text/byte_loops.h"
#include "mail/text/spaced_letters.h"
#include "mail/text/words.h"
#include "tests/support.h"

namespace riddle {
namespace {

constexpr int kTexts = 3000;

// Mostly of `common`, so that long runs come up as well as every byte below `limit`.
std::string random_bytes(Random& random, std::string_view common, std::size_t limit = 256) {
  const double odd = random.pick(std::array{0.0, 0.01, 0.2, 1.0});
  std::string text;
  for (std::size_t left = random.below(200); left > 0; --left) {
    text += random.chance(odd) ? static_cast<char>(random.below(limit)) : random.pick(common);
  }
  return text;
}

class VectorLoops : public testing::Test {
 protected:
  void SetUp() override {
    if (fast_ == nullptr) GTEST_SKIP() << "this processor has no AVX2";
  }

  template <class Result>
  void expect_same(std::string_view common, std::size_t limit, const Result& result) {
    Random random(1);
    for (int round = 0; round < kTexts; ++round) {
      // No byte to spare, so that a sanitizer sees a read past the end.
      const std::string text = random_bytes(random, common, limit);
      const std::vector<char> exact(text.begin(), text.end());
      ASSERT_EQ(result(*fast_, {exact.data(), exact.size()}), result(kPlainLoops, text))
          << printable(text);
    }
  }

 private:
  const ByteLoops* fast_ = avx2_loops();
};

TEST_F(VectorLoops, FoldAsThePlainOneDoes) {
  for (const bool at_start : {false, true}) {
    expect_same("abcXYZ@[`{  \n", 128, [&](const ByteLoops& loops, std::string_view text) {
      std::string out(text.size() + kLoopSlack, '\0');
      bool after_space = at_start;
      out.resize(loops.fold(text, out.data(), after_space) - out.data());
      return std::pair(out, after_space);
    });
  }
}

TEST_F(VectorLoops, MarkWordsAndCountCaseAsThePlainOnesDo) {
  expect_same("azAZ09/:$% ", 256, [](const ByteLoops& loops, std::string_view text) {
    std::vector<WordMasks> masks((text.size() + 63) / 64);
    loops.mark_words(text, masks.data());
    return std::pair(masks, loops.count_case(text));
  });
}

TEST_F(VectorLoops, FindWhatThePlainOnesFind) {
  expect_same("abcdefghijklmnopPsSwW/.", 256, [](const ByteLoops& loops, std::string_view text) {
    return std::tuple(loops.find_either(text, '<', '\xe9'), loops.find_pair(text, 'a', 'b'),
                      loops.find_link_mark(text));
  });
}

TEST_F(VectorLoops, DecodeBase64AsThePlainOneDoes) {
  expect_same("AMZamz059+/", 256, [](const ByteLoops& loops, std::string_view text) {
    std::string out(text.size() + kLoopSlack, '\0');
    out.resize(loops.decode_base64(text, out.data()) / 4 * 3);
    return out;
  });
}

TEST(WideStringLoops, AgreeWithAByteAtATime) {
  Random random(1);
  for (int round = 0; round < kTexts; ++round) {
    const std::string text = random_bytes(random, "@AZ[`az{");
    std::string lowered = text;
    std::ranges::transform(lowered, lowered.begin(), to_lower);
    ASSERT_EQ(lower(text), lowered);
    const auto wide = std::ranges::find_if(text, [](char c) { return !is_ascii(c); });
    ASSERT_EQ(ascii_prefix(text), static_cast<std::size_t>(wide - text.begin()));
  }
}

// Pieces of one character never take the fast path.
TEST(AsciiWords, AreThoseFoundACharacterAtATime) {
  const Strings characters{"a", "b", "c", "7", "z", " ", " ", "$", "-", "é", "\u0301", "中"};
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::pair<std::string, std::uint64_t>> whole;
    std::vector<std::pair<std::string, std::uint64_t>> single;
    const auto keep_in = [](auto& kept) {
      return [&kept](Words words) {
        for (const Word& word : words) kept.emplace_back(word.text(), word.hash);
      };
    };
    WordSplitter splitter;
    std::string text;
    for (int stretch = 0; stretch < 6; ++stretch) {
      const std::size_t kinds = random.pick(std::array<std::size_t, 4>{5, 6, 9, 12});
      for (std::size_t left = random.below(600); left > 0; --left) {
        const std::string& character = characters[random.below(kinds)];
        splitter.feed(character, false, keep_in(single));
        text += character;
      }
    }
    splitter.feed("", true, keep_in(single));
    splitter.feed(text, true, keep_in(whole));
    ASSERT_EQ(whole, single) << text;
  }
}

// Words around it move the letters through every place of a block of 64 bytes.
TEST(SpacedLetters, AreFoundWhereverTheyStand) {
  const Strings gaps{" ", ".", "  ", " - ", "\u00a0", " \u00b7 "};
  Random random(1);
  for (int round = 0; round < kTexts; ++round) {
    Strings letters(2 + random.below(4));
    for (std::string& letter : letters) letter = random.pick(Strings{"a", "B", "c", "é"});
    const std::string before = std::string(2 + random.below(600), 'x') + " ";
    const std::string after = random.pick(Strings{"", "!", " then more"});
    const std::string spaced = join(letters, random.pick(gaps));
    std::string text = before + spaced + after;
    join_spaced_letters(text);
    ASSERT_EQ(text, before + (letters.size() < 4 ? spaced : join(letters, "")) + after);
  }
}

TEST(RegisteredDomain, IsRightWhateverWasAskedBefore) {
  Random random(1);
  for (int round = 0; round < 20'000; ++round) {
    const std::size_t site = random.below(10'000);
    const std::string registered = fmt::format("s{}.{}", site, site % 2 == 0 ? "co.uk" : "org");
    ASSERT_EQ(registered_domain(repeated("www.", site % 3) + registered), registered);
  }
}

}  // namespace
}  // namespace riddle
