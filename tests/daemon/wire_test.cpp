#include "daemon/milter/milter_session.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

class Wire : public testing::Test {
 protected:
  Wire() {
    site_.report = [](const Outcome& /*outcome*/) {};
    const RuleSet rules = rules_from(
        "rules: [{id: s, when: {body: {has: buy}}, then: spam, action: reject, reply: 100% no}]");
    site_.config.set(std::make_shared<LoadedConfig>(Settings{.limits = {.packet_bytes = 100}},
                                                    std::vector{rules}));
    PacketWriter(input_, SMFIC_OPTNEG).number(6).number(SMFI_CURR_ACTS).number(SMFI_CURR_PROT);
  }

  void add_message(const std::string& header, const std::string& body) {
    PacketWriter(input_, SMFIC_MAIL).string("<a@b>");
    PacketWriter(input_, SMFIC_HEADER).string("X").string(header);
    PacketWriter(input_, SMFIC_BODYEOB).bytes(body);
  }

  std::string answers(std::size_t longest_chunk) {
    Random random(longest_chunk);
    MilterSession session(site_);
    std::string output;
    for (const std::string_view chunk : chunks_of(input_, longest_chunk, random))
      session.feed(chunk, output);
    return output;
  }

  Site site_;
  std::string input_;
};

TEST_F(Wire, AnswersDoNotDependOnHowTheStreamIsCut) {
  add_message(" a", "buy");
  add_message(std::string(500, 'x'), "hello");
  add_message(" a", "hello");
  const std::string whole = answers(100'000);
  EXPECT_THAT(whole, HasSubstr("550 5.7.1 100%% no"));
  EXPECT_THAT(whole, HasSubstr("packet is larger than the limit of 100 bytes"));
  EXPECT_THAT(whole, HasSubstr(" ham; score="));
  for (std::size_t longest = 1; longest < 40; ++longest) ASSERT_EQ(answers(longest), whole);
}

TEST_F(Wire, AnotherProtocolOrABrokenPacketEndsTheConnection) {
  PacketWriter(input_, SMFIC_HELO).bytes("no terminator");
  EXPECT_THROW(answers(100), ProtocolError);
  input_ = "GET / HTTP/1.1\r\n";
  EXPECT_THROW(answers(100), ProtocolError);
}

}  // namespace
}  // namespace riddle
