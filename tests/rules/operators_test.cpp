#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

TEST(Has, MatchesWholeWordsAndPhrasesOnly) {
  EXPECT_TRUE(triggers("body: {has: Give password}", with_body("give give,\n  PASSWORD!")));
  EXPECT_FALSE(triggers("body: {has: pass}", with_body("password")));
  EXPECT_FALSE(triggers("body: {has: give password}", with_body("give the password")));
  EXPECT_FALSE(triggers("body: {has: $100}", with_body("100")));
  EXPECT_TRUE(triggers("body: {has: [a, b c]}", with_body("b c")));
}

TEST(Has, SeesThroughInvisibleCharactersAndMarkup) {
  EXPECT_TRUE(triggers("body: {has: viagra}", with_body("vi\u200bag\u00adra")));
  EXPECT_TRUE(
      triggers("body: {has: viagra}", "Content-Type: text/html\n\nV<i>ia</i><!-- -->gr&#97;"));
}

TEST(Has, WorksInScriptsWithoutSpaces) {
  EXPECT_TRUE(triggers("body: {has: 免费}", with_body("今天免费赠送")));
  EXPECT_TRUE(triggers("subject: {has: カード}", "Subject: クレジットｶｰﾄﾞの確認\n\n"));
  EXPECT_TRUE(triggers("body: {has: ฟรี}", with_body("รับฟรีวันนี้")));
  EXPECT_FALSE(triggers("body: {has: 免费}", with_body("费免")));
}

TEST(Has, DoesNotSpanTwoValues) {
  EXPECT_FALSE(triggers("header.x: {has: a b}", "X: a\nX: b\n\n"));
  EXPECT_FALSE(
      triggers("body: {has: a b}",
               "Content-Type: multipart/mixed; boundary=z\n\n--z\n\na\n--z\n\nb\n--z--\n"));
}

TEST(Text, LateInALargeMessageIsScanned) {
  EXPECT_TRUE(triggers("body: {has: the end, contains: e en, matches: 'end$'}",
                       with_body(repeated("filler ", 300'000) + "the end")));
}

TEST(Contains, ComparesFoldedTextAndKeepsOuterSpaces) {
  EXPECT_TRUE(triggers("subject: {contains: 'ß (x.y'}", "Subject: groSS   (X.Y)\n\n"));
  EXPECT_FALSE(triggers("subject: {contains: x.y}", "Subject: xzy\n\n"));
  EXPECT_FALSE(triggers("subject: {contains: ' sex '}", "Subject: in Essex now\n\n"));
}

TEST(Matches, IgnoresCaseExceptInRawFields) {
  EXPECT_TRUE(triggers(R"(subject: {matches: '^Straße \d+ [А-Я]$'})", "Subject: STRASSE 12 Д\n\n"));
  EXPECT_TRUE(
      triggers(R"(raw.header.subject: {matches: '^=\?UTF'})", "Subject: =?UTF-8?q?a?=\n\n"));
  EXPECT_FALSE(triggers("raw.body: {matches: abc}", with_body("ABC")));
  EXPECT_TRUE(triggers(R"(raw.body: {matches: '\xff\n<b>'})", with_body("\xff\r\n<b>")));
}

TEST(In, TakesAnIpv6AddressWithoutQuotes) {
  EXPECT_TRUE(triggers("header.x: {in: [::1, 2001:db8::1]}", "X: ::1\n\n"));
  EXPECT_TRUE(triggers("header.x: {in: [::1, 2001:db8::1]}", "X: 2001:db8::1\n\n"));
}

TEST(Is, ComparesTheWholeValueAsTyped) {
  EXPECT_TRUE(triggers("header.x: {in: [no, 007, 1e3, null, ~]}", "X: 007\n\n"));
  EXPECT_FALSE(triggers("header.x: {in: [no, 007, 1e3]}", "X: 7\nX: false\nX: 1000\n\n"));
  EXPECT_TRUE(triggers("header.x: {is: null}", "X: NULL\n\n"));
  EXPECT_TRUE(triggers("body: {is: hi there}", with_body("Hi\nthere")));
  EXPECT_FALSE(triggers("body: {is: hi there}", with_body("hi there!")));
  EXPECT_TRUE(triggers("attachment.extension: {is: .exe}", "Content-Type: a/b; name=x.exe\n\n"));
}

TEST(Under, TakesADomainAndItsSubdomainsOnly) {
  EXPECT_TRUE(triggers("from.domain: {under: example.org}", "From: a@mail.Example.ORG\n\n"));
  EXPECT_FALSE(triggers("from.domain: {under: example.org}",
                        "From: a@badexample.org, b@example.org.evil.example\n\n"));
  EXPECT_TRUE(triggers("from: {under: '*.bücher.example'}", "From: a@xn--bcher-kva.example\n\n"));
  EXPECT_TRUE(triggers("url.domain: {under: xn--bcher-kva.example}",
                       with_body("http://a.bücher.example/")));
}

TEST(Addresses, MatchByBlock) {
  const std::string when = "client.ip: {in: [192.0.2.128/25, '2001:db8::/32', 198.51.100.7]}";
  for (const char* inside :
       {"192.0.2.128", "192.0.2.255", "2001:DB8:1::5", "::ffff:198.51.100.7"}) {
    EXPECT_TRUE(triggers(when, "", {.client_ip = inside})) << inside;
  }
  for (const char* outside : {"192.0.2.127", "2001:db9::", "198.51.100.70"}) {
    EXPECT_FALSE(triggers(when, "", {.client_ip = outside})) << outside;
  }
  EXPECT_FALSE(triggers("client.ip: {in: 0.0.0.0/0}", "", {.client_ip = "::1"}));
}

TEST(Numbers, AreComparedWithUnits) {
  const std::string message = with_body(std::string(1023, 'A'));
  EXPECT_TRUE(
      triggers("body.size: {ge: 1KB, le: 1024, is: 1024.0}, body.capitals: {gt: 99%}", message));
  EXPECT_FALSE(triggers("body.size: {gt: 1KB}", message));
  EXPECT_FALSE(triggers("body.size: {lt: 1024}", message));
}

TEST(Exists, TellsAnEmptyHeaderFromNone) {
  EXPECT_TRUE(triggers("header.x: {exists: true}, header.y: {exists: false}, body: {exists: no}",
                       "X:\n\n \n"));
}

TEST(Recipients, OneIsEnoughButEveryDemandsAll) {
  const Envelope envelope{.recipients = {"<a@x.example>", "b@y.example"}};
  EXPECT_TRUE(triggers("rcpt: {is: a@x.example}, rcpt.domain: {is: y.example}, rcpt.count: {is: 2}",
                       "", envelope));
  EXPECT_FALSE(triggers("rcpt.every: {under: x.example}", "", envelope));
  EXPECT_TRUE(triggers("rcpt.every: {under: [x.example, y.example]}", "", envelope));
}

TEST(Envelope, OfStoredMailIsUnknownSoNeitherAConditionNorItsNotHolds) {
  EXPECT_FALSE(triggers("helo: {is: a}", with_body("x")));
  EXPECT_FALSE(triggers("not: {helo: {is: a}}", with_body("x")));
  EXPECT_FALSE(triggers("auth.user: {exists: false}", with_body("x"), {.helo = "a"}));
  EXPECT_TRUE(triggers("auth.user: {exists: false}", with_body("x"), {.auth_user = ""}));
  EXPECT_TRUE(triggers("any: [helo: {is: a}, body: {has: x}]", with_body("x")));
  EXPECT_TRUE(triggers("mail_from: {is: ''}", "", {.mail_from = "<>"}));
}

TEST(ListFile, IsReadAsPeopleSaveIt) {
  const TempFolder folder;
  folder.write(
      "list.txt",
      "\ufeff# Bad\r\n\r\n  One.example \t\r\ntwo.example.  # since May\r\n\u00a0three.example");
  const Matcher matcher(
      {rules_when({"url.domain: {in: {file: list.txt}}"}, folder.path("rules.yaml"))});
  for (const std::string host : {"www.one.example", "two.example", "three.example"}) {
    EXPECT_EQ(verdict_on(matcher, with_body("http://" + host)).label, kSpam) << host;
  }
  EXPECT_EQ(verdict_on(matcher, with_body("http://four.example")).label, kHam);
}

}  // namespace
}  // namespace riddle
