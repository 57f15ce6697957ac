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

Strings body_of(const std::string& type, const std::string& content) {
  return values_of("Content-Type: " + type + "\n\n" + content, "body");
}

TEST(Charset, LabelsAreThoseOfBrowsers) {
  for (const auto& [labels, bytes, text] : std::vector<std::array<std::string, 3>>{
           {"dos-874 tis-620 iso885911", "\xc3\x80", "ร€"},
           {"l1 cp819 ascii iso_8859-1:1987 x-cp1252", "\x80", "€"},
           {"latin5 csisolatin5", "\x80\xfd", "€ı"},
           {"visual logical csiso88598i", "\xe0", "א"},
           {"koi koi8-ru", "\xc4", "д"},
           {"csgb2312 iso-ir-58 x-gbk", "\xb7\xa2\x81\x40", "发丂"},
           {"cseuckr korean", "\x81\x41", "갂"},
       }) {
    for (const std::string_view label : split(labels, ' ')) {
      EXPECT_THAT(body_of("text/plain; charset=" + std::string(label), bytes),
                  ElementsAre(text + "\n"))
          << label;
    }
  }
}

TEST(Charset, ThatNoClientKnowsIsUnknown) {
  for (const std::string label : {"cp037", "ibm500", "bocu-1", "utf-32"}) {
    const std::string message = "Content-Type: text/plain; charset=" + label + "\n\nbuy\n";
    EXPECT_THAT(values_of(message, "body"), ElementsAre("buy\n")) << label;
    EXPECT_THAT(values_of(message, "defect"), ElementsAre("unknown-charset")) << label;
  }
}

TEST(Charset, ByteOrderMarkCountsOnlyWhereTheLabelLeavesRoom) {
  const auto read = [](const std::string& type, const char* base64) {
    return values_of("Content-Type: " + type + "\n" + encoded("base64", base64), "body");
  };
  EXPECT_THAT(read("text/plain; charset=utf-16", "aABpAA=="), ElementsAre("hi"));
  EXPECT_THAT(read("text/plain; charset=utf-16", "/v8AaABp"), ElementsAre("hi"));
  EXPECT_THAT(read("text/html", "//5oAGkA"), ElementsAre("hi"));
  EXPECT_THAT(read("text/plain; charset=latin1", "//5oaQ=="), ElementsAre("ÿþhi"));
}

TEST(FlowedText, IsJoinedAsItIsShown) {
  const std::string text = "pass \nword\n From\n> a \n> b \nc\n-- \nsig \n";
  EXPECT_THAT(body_of("text/plain; format=Flowed; delsp=yes", text),
              ElementsAre("password\nFrom\n> ab\nc\n-- \nsig\n"));
  EXPECT_THAT(body_of("text/plain; format=flowed", text),
              ElementsAre("pass word\nFrom\n> a b \nc\n-- \nsig \n"));
}

TEST(Calendar, IsUnfoldedAndUnescaped) {
  for (const char* type : {"text/calendar", "application/ics", "text/vcard", "a/b; name=c.ICS"}) {
    EXPECT_THAT(body_of(type, "SUMMARY:over\n due\\,\\\n\tnpay\nEND\n"),
                ElementsAre("SUMMARY:overdue,\npay\nEND\n"));
  }
}

TEST(Attachment, IsReadAsItsNameWouldOpenIt) {
  for (const char* type :
       {"image/svg+xml", "application/xhtml+xml", "application/pdf; name=a.HTM."}) {
    EXPECT_THAT(body_of(type, "<b>x</b>"), ElementsAre("x\n")) << type;
  }
  const std::string generic = "application/octet-stream; name=a.";
  EXPECT_THAT(body_of(generic + "eml", "To: a\n\nx"), ElementsAre("x\n"));
  EXPECT_THAT(body_of(generic + "txt", "<b>"), ElementsAre("<b>\n"));
  EXPECT_THAT(body_of(generic + "zip", "x"), IsEmpty());
}

TEST(Parameters, AreReadPastCommentsAndWithoutAValueBeforeThem) {
  for (const char* header :
       {"Content-Disposition: filename=a.exe", "Content-Disposition: filename = \"a.exe\"",
        "Content-Type: name=a.exe", "Content-Disposition: inline; filename=a.exe (program)",
        "Content-Disposition: inline; filename=(program) \"a.exe\""}) {
    EXPECT_THAT(names_in(header), ElementsAre("a.exe")) << header;
  }
  EXPECT_THAT(body_of("text/plain; charset=(a)koi8-r(b)", "\xc4"), ElementsAre("д\n"));
  EXPECT_THAT(body_of("multipart/mixed; boundary=a_(b) (c)", "--a_(b)\n\nx\n--a_(b)--"),
              ElementsAre("x"));
}

}  // namespace
}  // namespace riddle
