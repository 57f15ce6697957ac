#include "mail/fields/address.h"
#include "mail/fields/envelope.h"
#include "tests/support.h"

namespace riddle {
namespace {

std::string subject_of(const std::string& value) {
  return values_of("Subject: " + value + "\n\n", "subject").at(0);
}

TEST(Headers, ValueOnTheNextLineIsUnfolded) {
  EXPECT_THAT(values_of("Message-ID:\r\n <a@b>\r\nX: 1\r\n\t2\r\n\r\n", "header.message-id"),
              ElementsAre("<a@b>"));
  EXPECT_THAT(values_of("X : 1\r\n\t2\r\nx: 3", "header.X"), ElementsAre("1\t2", "3"));
}

TEST(Headers, RawHeaderKeepsBytesAndCase) {
  EXPECT_THAT(values_of("Subject: =?utf-8?q?A?= \xff\n\n", "raw.header.subject"),
              ElementsAre("=?utf-8?q?A?= \xff"));
}

TEST(Headers, LineThatIsNoHeaderStartsTheBody) {
  const std::string message = "Subject: a\nhello there\nTo: b@c\n";
  EXPECT_THAT(values_of(message, "body"), ElementsAre("hello there\nTo: b@c\n"));
  EXPECT_THAT(values_of(message, "defect"), ElementsAre("bad-header-line"));
}

TEST(Headers, SecondSubjectIsSeenAndNamedAsADefect) {
  EXPECT_THAT(values_of("Subject: a\nSubject: b\n\n", "subject"), ElementsAre("a", "b"));
  EXPECT_THAT(values_of("Subject: a\nSubject: b\n\n", "defect"), ElementsAre("duplicate-header"));
}

TEST(EncodedWords, AreDecodedWhereverTheyStand) {
  EXPECT_EQ(subject_of("=?ISO-8859-1?Q?Gr=FC=DFe_aus?= Wien"), "Grüße aus Wien");
  EXPECT_EQ(subject_of("=?utf-8?B?w5Y=?=\n =?utf-8?q?l?="), "Öl");
  EXPECT_EQ(subject_of("a=?utf-8*en?q?b c?=d"), "ab cd");
  EXPECT_EQ(subject_of("1 =? 2 =?utf-8?x?y?= =?utf-8?q?open"),
            "1 =? 2 =?utf-8?x?y?= =?utf-8?q?open");
}

TEST(EncodedWords, CharacterCutBetweenTwoWordsIsJoined) {
  EXPECT_EQ(subject_of("=?utf-8?q?=E6=97?= =?UTF-8?q?=A5?="), "日");
  EXPECT_EQ(subject_of("=?iso-2022-jp?b?GyRCRnwbKEI=?= =?iso-2022-jp?b?GyRCS1wbKEI=?="), "日本");
}

TEST(Charsets, LabelsAreReadAsMailClientsReadThem) {
  EXPECT_EQ(subject_of("=?iso-8859-1?q?=80_=93x=94?="), "€ “x”");
  EXPECT_EQ(subject_of("=?us-ascii?q?=E9?="), "é");
  EXPECT_EQ(subject_of("=?gb2312?q?=E9F=C3=E2?="), "镕免");
  EXPECT_EQ(subject_of("=?ks_c_5601-1987?q?=8Cc=C7=D1?="), "똠한");
  EXPECT_EQ(subject_of("=?x-sjis?q?=87@=93=FA?="), "①日");
  EXPECT_EQ(subject_of("=?tis-620?q?=A1?="), "ก");
  EXPECT_EQ(subject_of("=?unicode-1-1-utf-7?q?+AOk-?="), "é");
  EXPECT_EQ(subject_of("=?cp1251?q?=E4=E0?= =?KOI8-R?q?=C4=C1?= =?utf8?q?=C3=A9?="), "дадаé");
  EXPECT_EQ(subject_of("=?iso-8859-8-i?q?=E0?= =?big5?q?=A4=A4?= =?euc-jp?q?=C6=FC?="), "א中日");
}

TEST(Charsets, UndeclaredTextIsInTheDefaultCharsetAndNeverGuessed) {
  const std::string message = "Subject: caf\xe9\n\ncaf\xe9\n";
  EXPECT_THAT(values_of(message, "subject"), ElementsAre("caf\ufffd"));
  EXPECT_THAT(values_of(message, "defect"), ElementsAre("bad-charset-bytes"));
  EXPECT_THAT(values_of(message, "body", {.default_charset = "latin1"}), ElementsAre("café\n"));
}

TEST(Charsets, UnknownLabelFallsToTheDefaultAndIsNamed) {
  const std::string message = "Content-Type: text/plain; charset=../../etc/x\n\nü\n";
  EXPECT_THAT(values_of(message, "body"), ElementsAre("ü\n"));
  EXPECT_THAT(values_of(message, "defect"), ElementsAre("unknown-charset"));
}

TEST(Addresses, AreFoundInEveryFormThatSendersUse) {
  using List = std::vector<Address>;
  EXPECT_EQ(parse_addresses(R"("Doe, Jo" <jo@a.org>, bo@b.org (Bo (B.)))"),
            (List{{"Doe, Jo", "jo@a.org"}, {"Bo (B.)", "bo@b.org"}}));
  EXPECT_EQ(parse_addresses("Team: a@b.org, <@relay:c@d.org>;"),
            (List{{"Team", ""}, {"", "a@b.org"}, {"", "c@d.org"}}));
  EXPECT_EQ(parse_addresses("\"Jo <jo@a.org>"), (List{{"Jo", "jo@a.org"}}));
  EXPECT_EQ(parse_addresses("Jo Doe jo@a.org"), (List{{"Jo Doe", "jo@a.org"}}));
  EXPECT_EQ(parse_addresses("=?utf-8?q?Doe,_Jo?= <jo@[IPv6:::1]>"),
            (List{{"=?utf-8?q?Doe,_Jo?=", "jo@[IPv6:::1]"}}));
}

TEST(Addresses, AddressInTheDisplayNameIsNotTheSender) {
  for (const std::string name :
       {"\"boss@bank.example\"", "boss@bank.example", "=?utf-8?q?boss@bank.example?="}) {
    const std::string message = "From: " + name + " <x@evil.example>\n\n";
    EXPECT_THAT(values_of(message, "from.domain"), ElementsAre("evil.example"));
    EXPECT_THAT(values_of(message, "from.name"), ElementsAre("boss@bank.example"));
  }
}

TEST(Addresses, DeeplyNestedGroupsAndCommentsNeedNoStack) {
  EXPECT_THAT(
      values_of("To: " + repeated("g:", 100'000) + "a@b.org " + repeated("(", 100'000) + "\n\n",
                "to"),
      ElementsAre("a@b.org"));
}

TEST(Addresses, InternationalDomainHasBothSpellings) {
  EXPECT_THAT(values_of("From: a@XN--BCHER-KVA.example\n\n", "from.domain"),
              ElementsAre("bücher.example", "xn--bcher-kva.example"));
}

TEST(EnvelopePath, LosesWhatTheMtaIgnores) {
  EXPECT_EQ(bare_address("<@relay.example:\"jo\"@example.org.>"), "jo@example.org");
  EXPECT_EQ(bare_address("<>"), "");
}

TEST(Relays, AreTheSameFromTheLiveClientAsFromTheHeaderWrittenForIt) {
  const std::string stored =
      "Received: from hello.b.co.uk (mx.a.example [IPv6:2001:db8::1])\n"
      "\t(using TLSv1.3 with cipher X) (Authenticated sender: jo@c.example)\n"
      "\tby mx.own.example (Postfix) with ESMTPSA id 1 for <x@own.example>; Mon, 2 Mar 2026\n\n";
  FieldValues live;
  emit_envelope(
      {.client_ip = "2001:db8::1", .client_name = "mx.a.example", .helo = "hello.b.co.uk"}, live);
  EXPECT_THAT(values_of(stored, "relay.domain"), ElementsAre("b.co.uk", "a.example"));
  EXPECT_THAT(values_of(stored, "relay.ip"), ElementsAre("2001:db8::1"));
  for (const FieldKind kind : {FieldKind::relay_domain, FieldKind::relay_ip}) {
    EXPECT_EQ(live.of({kind}), fields_of(stored).of({kind}));
  }
}

TEST(Shape, IsCounted) {
  const std::string message = "Subject: ÄBCd 1\r\nTo: a@b, c@d\r\n\r\nAbcd\r\n";
  EXPECT_THAT(values_of(message, "subject.capitals"), ElementsAre("0.75"));
  EXPECT_THAT(values_of(message, "subject.length"), ElementsAre("6"));
  EXPECT_THAT(values_of(message, "to.count"), ElementsAre("2"));
  EXPECT_THAT(values_of(message, "body.capitals"), ElementsAre("0.25"));
  EXPECT_THAT(values_of(message, "body.size"), ElementsAre("5"));
  EXPECT_THAT(values_of(message, "size"), ElementsAre("36"));
}

TEST(Addresses, SurviveAStrayBracketInTheNameAndLoseAFinalDot) {
  for (const char* value : {"Sad :( <a@b.example>", "Sam <3 <a@b.example>", ":( <a@b.example> :)",
                            "a < b <a@b.example>", "[x <a@b.example> ]", "a@b.example."}) {
    EXPECT_THAT(values_of("From: " + std::string(value) + "\n\n", "from"),
                ElementsAre("a@b.example"))
        << value;
  }
  EXPECT_THAT(values_of("To: c@d, :( <a@b>\n\n", "to"), ElementsAre("c@d", "a@b"));
}

TEST(Relays, AreWhatTheServerSawWhateverTheClientClaimed) {
  for (const std::string& clause :
       Strings{"with (a.example [192.0.2.9])", "by (a.example [192.0.2.9])",
               "helo (unknown [192.0.2.9])", "[198.51.100.1] (a.example [192.0.2.9])",
               "a.example ([192.0.2.9] helo=[198.51.100.1])",
               "[192.0.2.9] (port=25 helo=198.51.100.1 ident=198.51.100.2)",
               "unknown (HELO by) (192.0.2.9)", "192.0.2.9 (EHLO 198.51.100.1)",
               "a.example (192.0.2.9:2525)", "a.example[192.0.2.9]",
               std::string(3000, 'x') + " (a.example [192.0.2.9])"}) {
    EXPECT_THAT(values_of("Received: from " + clause + " by mx (203.0.113.1); now\n\n", "relay.ip"),
                ElementsAre("192.0.2.9"))
        << clause;
  }
}

}  // namespace
}  // namespace riddle
