#include "mail/release_pass.h"

#include "base/clock.h"
#include "tests/support.h"

namespace riddle {
namespace {

class ReleasePass : public testing::Test {
 protected:
  static constexpr std::time_t kSigned = 1'800'000'000;

  static std::string digest_of(std::string_view subject, std::string_view body) {
    ContentDigest digest;
    digest.header("Received", "by another");
    digest.header("SUBJECT", subject);
    for (const char byte : body) digest.body({&byte, 1});
    return digest.finish();
  }

  std::string key_ = make_release_key();
  std::string pass_ = make_release_pass(key_, "Subject: a\n b\n\none two\n", kSigned);
  std::string digest_ = digest_of(" a\r\n\tb", "one two\r\n\r\n");
};

TEST_F(ReleasePass, SurvivesWhatAnMtaDoesToWhiteSpace) {
  EXPECT_TRUE(is_valid_release_pass(pass_, key_, digest_, kSigned + kSecondsPerDay));
}

TEST_F(ReleasePass, IsGoodForNoOtherContentKeyOrTime) {
  EXPECT_FALSE(is_valid_release_pass(pass_, key_, digest_of("a b", "one two three"), kSigned));
  EXPECT_FALSE(is_valid_release_pass(pass_, key_, digest_of("a b one", "two"), kSigned));
  EXPECT_FALSE(is_valid_release_pass(pass_, make_release_key(), digest_, kSigned));
  EXPECT_FALSE(is_valid_release_pass(pass_, key_, digest_, kSigned + 6 * kSecondsPerDay));
  const std::string keyless = make_release_pass("", "Subject: a b\n\none two\n", kSigned);
  EXPECT_FALSE(is_valid_release_pass(keyless, "", digest_, kSigned));
}

TEST_F(ReleasePass, IsVoidWithAnyByteChangedOrCutOff) {
  for (std::size_t place = 0; place < pass_.size(); ++place) {
    std::string changed = pass_;
    changed[place] = changed[place] == '1' ? '2' : '1';
    EXPECT_FALSE(is_valid_release_pass(changed, key_, digest_, kSigned)) << changed;
    EXPECT_FALSE(is_valid_release_pass(pass_.substr(0, place), key_, digest_, kSigned)) << place;
  }
}

}  // namespace
}  // namespace riddle
