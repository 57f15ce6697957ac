#include "tests/support.h"

namespace riddle {
namespace {

using namespace std::string_literals;

std::string mixed(const std::string& body) {
  return "Content-Type: multipart/mixed; boundary=b\n\n" + body;
}

std::string encoded(const std::string& encoding, const std::string& body) {
  return "Content-Transfer-Encoding: " + encoding + "\n\n" + body;
}

TEST(Multipart, GivesEachTextPartWithoutPreambleOrEpilogue) {
  const std::string message = mixed(
      "preamble\n--b\n\none\n--bb\n--b  \nContent-Type: multipart/alternative; boundary=\"c:d\"\n\n"
      "--c:d\nContent-Type: text/html\n\n<p>two\n--c:d--\n--b\nContent-Type: "
      "image/png\n\nxyz\n--b--\nend\n");
  EXPECT_THAT(values_of(message, "body"), ElementsAre("one\n--bb", "two"));
  EXPECT_THAT(values_of(message, "content_type"),
              ElementsAre("multipart/mixed", "text/plain", "multipart/alternative", "text/html",
                          "image/png"));
  EXPECT_THAT(values_of(message, "defect"), IsEmpty());
}

TEST(Multipart, WhoseBoundaryNeverComesIsShownAsText) {
  EXPECT_THAT(values_of(mixed("buy now\n--other\n"), "body"), ElementsAre("buy now\n--other\n"));
  EXPECT_THAT(values_of(mixed("buy now\n"), "defect"), ElementsAre("missing-boundary"));
  EXPECT_THAT(values_of(mixed(repeated("filler ", 20'000) + "late\n"), "body"),
              ElementsAre(HasSubstr("late")));
}

TEST(Multipart, LeftOpenEndsAtTheOuterBoundary) {
  const std::string message = mixed(
      "--b\nContent-Type: multipart/mixed; boundary=c\n\n--c\n\ninner\n--b\n\nouter\n--b--\n");
  EXPECT_THAT(values_of(message, "body"), ElementsAre("inner", "outer"));
  EXPECT_THAT(values_of(message, "defect"), ElementsAre("unclosed-multipart"));
}

TEST(Multipart, MissingSemicolonStillGivesTheBoundary) {
  EXPECT_THAT(
      values_of("Content-Type: multipart/mixed\n boundary=\"b\"\n\n--b\n\nhi\n--b--\n", "body"),
      ElementsAre("hi"));
}

TEST(Multipart, BadLineAmongAPartsHeadersHidesNeitherTheEncodingNorTheText) {
  EXPECT_THAT(values_of(mixed("--b\nX: 1\njunk\n" + encoded("base64", "aGk=\n--b--\n")), "body"),
              ElementsAre("hi"));
  EXPECT_THAT(values_of(mixed("--b\nX: 1\nbuy\nP.S.: now\n\nend\n--b--\n"), "body"),
              ElementsAre("buy\nP.S.: now\n\nend"));
}

TEST(AttachedMessage, GivesItsTextButNotItsSubject) {
  const std::string message =
      "Subject: outer\n" +
      mixed("--b\nContent-Type: message/rfc822\n\nSubject: inner\n\ntext\n--b--\n");
  EXPECT_THAT(values_of(message, "body"), ElementsAre("text"));
  EXPECT_THAT(values_of(message, "subject"), ElementsAre("outer"));
}

TEST(AttachedMessage, IsReadInBase64AndInADigest) {
  EXPECT_THAT(
      values_of("Content-Type: message/rfc822\n" + encoded("base64", "VG86IGENCg0KaGk=\n"), "body"),
      ElementsAre("hi"));
  EXPECT_THAT(values_of("Content-Type: multipart/digest; boundary=b\n\n--b\n\nTo: a\n\nhi\n--b--\n",
                        "body"),
              ElementsAre("hi"));
}

TEST(Base64, TextAfterPaddingOrJunkIsKept) {
  EXPECT_THAT(values_of(encoded("Base64", "YQ==\nYm!M=\nZA\n"), "body"), ElementsAre("abcd"));
  EXPECT_THAT(values_of(encoded("base64", "YQ==\nYmM=\n"), "defect"), ElementsAre("bad-base64"));
  EXPECT_THAT(values_of(encoded("base64", "YWJj\nZA==\n"), "defect"), IsEmpty());
}

TEST(QuotedPrintable, JoinsSoftBreaksAndKeepsBrokenEscapes) {
  EXPECT_THAT(values_of(encoded("quoted-printable", "via= \r\ngra=c3=A9 1=2 =ZZ\n"), "body"),
              ElementsAre("viagraé 1=2 =ZZ\n"));
}

TEST(Body, TextAfterANulIsKept) {
  EXPECT_THAT(values_of("To: a\n\nx\0y\n"s, "body"), ElementsAre("x\0y\n"s));
  EXPECT_THAT(values_of("To: a\n\nx\0y\n"s, "defect"), ElementsAre("nul-byte"));
}

TEST(Body, InUtf16IsRead) {
  EXPECT_THAT(
      values_of("Content-Type: text/plain; charset=utf-16\n" + encoded("base64", "//5oAGkA\n"),
                "body"),
      ElementsAre("hi"));
}

Strings names_in(const std::string& headers) {
  return values_of(headers + "\n\nx\n", "attachment.name");
}

TEST(AttachmentName, IsDecodedInEveryFormThatClientsWrite) {
  const std::string start = "Content-Disposition: attachment; ";
  EXPECT_THAT(names_in(start + "filename*=iso-8859-1'de'%D6sterreich.pdf"),
              ElementsAre("Österreich.pdf"));
  EXPECT_THAT(
      names_in(start + "filename=x; filename*1*=%96l; filename*2=\".exe\"; filename*0*=utf-8''%C3"),
      ElementsAre("Öl.exe"));
  EXPECT_THAT(names_in(start + "FileName=\"=?utf-8?b?w5Y=?=.txt\""), ElementsAre("Ö.txt"));
  EXPECT_THAT(names_in(start + "filename=my file (1).doc; size=3"), ElementsAre("my file (1).doc"));
  EXPECT_THAT(names_in("Content-Type: application/zip; name=\"a;\\\"b.zip\""),
              ElementsAre("a;\"b.zip"));
}

TEST(Attachment, HasTheExtensionThatWindowsWouldUse) {
  const std::string message = "Content-Type: application/x; name=\"a.pdf.EXE. \"\n\nx\n";
  EXPECT_THAT(values_of(message, "attachment.extension"), ElementsAre("exe"));
  EXPECT_THAT(values_of(message, "attachment.type"), ElementsAre("application/x"));
  EXPECT_THAT(values_of(message, "attachment.count"), ElementsAre("1"));
}

TEST(Limits, AreNamedWhenPassedAndNotBefore) {
  const std::string level = "Content-Type: message/rfc822\n\n";
  EXPECT_THAT(values_of(repeated(level, 100) + "\ndeep\n", "body"), ElementsAre("deep\n"));
  EXPECT_THAT(error_of([&] { fields_of(repeated(level, 101)); }), HasSubstr("limit of 100 levels"));
  EXPECT_THAT(error_of([] { fields_of(mixed(repeated("--b\n\n", 10'000))); }),
              HasSubstr("limit of 10000"));
  EXPECT_THAT(error_of([] { fields_of("X: " + std::string(1 << 20, 'a')); }),
              HasSubstr("headers are larger"));
  EXPECT_THAT(values_of("To: a\n" + std::string(2 << 20, 'a'), "body.size"),
              ElementsAre("2097153"));
}

}  // namespace
}  // namespace riddle
