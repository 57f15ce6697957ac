#include <gmock/gmock.h>

#include "base/strings.h"
#include "mail/parser.h"
#include "tests/support.h"

namespace riddle {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

Strings byte_values(const std::string& field, const std::string& message,
                    const Envelope& envelope = {}, const ParserOptions& options = {}) {
  FieldValues values(true);
  parse_message(message, options, values, envelope);
  return values.of(parse_field(field).value_or(Field{}));
}

const std::string kMixedMessage =
    "Received: from pc (pc.example.net [192.0.2.1])\n\tby mx.example.org with ESMTP id "
    "1A2;\n\tdate\n"
    "Subject: =?utf-8?q?caf=C3=A9?=\n  open\nContent-Type: multipart/mixed; boundary=b\n\n"
    "preamble\n--b\nContent-Type: text/plain; charset=latin1\nContent-Transfer-Encoding: "
    "quoted-printable\n\n"
    "One  line\nand caf=E9.\n \nSee shop.example.com/a, or jo@example.com.\n"
    "--b\nContent-Type: text/html\nX-Part: 2\n\n<title>T</title>a <br> b<!-- c --><style>d</style>"
    "<p style='display:none'><a href='http://%65.example.com?u=http://f.example.com'>g</a>\n"
    "--b\nContent-Type: message/rfc822\n\nSubject: inner\n\nlast\n--b--\n";

TEST(ByteFields, AreLookedForOnlyIfTheSinkSaysSo) {
  EXPECT_THAT(fields_of(kMixedMessage).of({FieldKind::sa_body}), IsEmpty());
}

TEST(ByteFields, DoNotDependOnTheChunksOrTheLineEnds) {
  std::string message = kMixedMessage;
  std::string filler;
  while (filler.size() < 60'000)
    filler += "wörd " + std::to_string(filler.size()) + (filler.size() % 97 == 0 ? "\n" : "");
  message.insert(message.find("One  line"), filler);
  const ParserOptions options;
  FieldValues whole(true);
  parse_message(message, options, whole);
  FieldValues in_bytes(true);
  MessageParser parser(options, in_bytes);
  for (const char c : message) parser.feed(c == '\n' ? "\r\n" : std::string_view(&c, 1));
  parser.finish();
  EXPECT_TRUE(whole.all() == in_bytes.all());
}

TEST(ByteFields, TheBodyIsTheSubjectAndThenParagraphsWithHiddenText) {
  EXPECT_THAT(
      byte_values("sa.body", kMixedMessage),
      ElementsAre("café open\n", "One line and café.\n",
                  "See shop.example.com/a, or jo@example.com.\n", "T\n", "a b\n", "g last"));
}

TEST(ByteFields, LinksComeAsWrittenAndTidied) {
  EXPECT_THAT(byte_values("sa.uri", kMixedMessage),
              testing::UnorderedElementsAre("http://shop.example.com/a", "mailto:jo@example.com",
                                            "http://%65.example.com?u=http://f.example.com",
                                            "http://e.example.com/?u=http://f.example.com",
                                            "http://f.example.com"));
}

TEST(ByteFields, PostfixSeesHeadersOfPartsAndEveryOtherLine) {
  EXPECT_THAT(byte_values("postfix.other_header", kMixedMessage),
              ElementsAre(testing::StartsWith("Received: "),
                          "Subject: =?utf-8?q?caf=C3=A9?=\n  open", "Subject: inner"));
  EXPECT_THAT(byte_values("postfix.mime_header", kMixedMessage), SizeIs(6));
  EXPECT_THAT(byte_values("postfix.body", kMixedMessage),
              testing::IsSupersetOf({"preamble", "--b", "and caf=E9.", "last", "--b--"}));
  EXPECT_THAT(byte_values("postfix.body", kMixedMessage), SizeIs(11));
}

TEST(ByteFields, LongPartsAreCutAsAtHome) {
  const std::string message = "\n" + std::string(600'000, 'x') + "\n";
  EXPECT_THAT(byte_values("postfix.body", message), SizeIs(25));
  EXPECT_THAT(byte_values("sa.body.nosubject", message), SizeIs(25));
  EXPECT_EQ(join(byte_values("sa.rawbody", message), "").size(), 500'000);
  EXPECT_THAT(byte_values("sa.full", message), ElementsAre(SizeIs(512 << 10)));
}

TEST(ByteFields, TheClientIsTheFirstRelayAndNoHeloMakesItTrusted) {
  Envelope envelope{.client_ip = "198.51.100.7",
                    .client_name = "",
                    .helo = "x ([10.0.0.1]) by y with ESMTPA",
                    .mail_from = "<jo@example.net>"};
  const std::string field = "sa.header.x-spam-relays-external";
  EXPECT_THAT(byte_values(field, kMixedMessage, envelope),
              ElementsAre(testing::MatchesRegex(
                  R"(\[ ip=198.51.100.7 rdns= helo=x!.* auth= msa=0 \] \[ ip=192.0.2.1 .*)")));
  EXPECT_THAT(byte_values("sa.header.envelopefrom", kMixedMessage, envelope),
              ElementsAre("jo@example.net"));
  for (const char* helo : {"[10.0.0.1]", "10.0.0.1", "a=10.0.0.1", "by", "helo", "a,10.0.0.1"}) {
    envelope.helo = helo;
    EXPECT_THAT(byte_values(field, kMixedMessage, envelope),
                ElementsAre(testing::StartsWith("[ ip=198.51.100.7 ")))
        << helo;
  }
  const ParserOptions behind_relay{
      .own_networks = {parse_network("198.51.100.0/24").value_or(Network())}};
  EXPECT_THAT(byte_values(field, kMixedMessage, envelope, behind_relay),
              ElementsAre("[ ip=192.0.2.1 rdns=pc.example.net helo=pc by=mx.example.org ident= "
                          "envfrom= intl=0 id=1A2 auth= msa=0 ]"));
}

}  // namespace
}  // namespace riddle
