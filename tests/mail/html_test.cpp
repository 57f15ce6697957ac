#include "mail/text/fold.h"
#include "mail/text/url.h"
#include "tests/support.h"

namespace riddle {
namespace {

Strings html_field(const std::string& html, std::string_view field) {
  return values_of("Content-Type: text/html\n\n" + html, field);
}

std::string seen(const std::string& html) {
  const Strings parts = html_field(html, "body");
  return parts.empty() ? "" : fold(parts.front());
}

TEST(Html, InlineTagsAndCommentsLeaveAWordWhole) {
  EXPECT_EQ(seen("v<b>i</b><!-- x > y -->a<made-up a='>'>g<img src=x>r<![if x]>a<wbr/>"), "viagra");
}

TEST(Html, BlocksSeparateWords) {
  EXPECT_EQ(seen("a<br>b<P>c</p>d<td>e<td>f<div>g"), "a b c d e f g");
}

TEST(Html, ScriptsStylesAndTheTitleAreNotShown) {
  EXPECT_EQ(seen("<title>t</title><style>p{}</style >a<script>if(a<b)'</b>'</SCRIPT>b"), "ab");
}

TEST(Html, TextAfterTheEndOfTheDocumentIsShown) { EXPECT_EQ(seen("<html>a</html> b"), "a b"); }

TEST(Html, CommentsEndWhereABrowserEndsThem) {
  EXPECT_EQ(seen("a<!-->b<!--->c<!-- x --!>d<!--!> x -->e<!x>f 1 < 2"), "abcdef 1 < 2");
  EXPECT_THAT(html_field("a<!-- never closed", "defect"), ElementsAre("unclosed-html"));
}

TEST(Html, ReferencesAreDecodedAsABrowserDoes) {
  EXPECT_EQ(seen("&#86;&#x69a&#x69;&#000097 &amp;&lt &notit; &Dcaron; &#128; &bogus; &# &#xD800;"),
            "vښia &< ¬it; ď € &bogus; &# \ufffd");
  EXPECT_THAT(html_field("<a href='http://a.example/?x=1&copy=2&amp;y'>", "url"),
              ElementsAre("http://a.example/?x=1&copy=2&y"));
}

TEST(Html, HiddenTextIsAFieldOfItsOwn) {
  const std::string html = "via<span style='color:red; DISPLAY: none'>x<span>y</span>z</span>gra";
  EXPECT_EQ(seen(html), "viagra");
  EXPECT_THAT(html_field(html, "html.hidden"), ElementsAre("xyz"));
}

TEST(Html, TextThatMayBeShownIsNeverTakenForHidden) {
  EXPECT_EQ(seen("<p><span hidden>x</p>shown"), "shown");
  EXPECT_EQ(seen("<li><span hidden>x<li>shown"), "shown");
  EXPECT_EQ(seen("<img hidden>shown"), "shown");
  EXPECT_EQ(seen("<b style='display:none;display:block'>shown</b>"), "shown");
}

TEST(Html, DeepNestingNeedsNoStack) {
  EXPECT_EQ(seen(repeated("<div><b hidden></b>", 50'000) + "x"), "x");
}

TEST(Links, AreFoundInTextWithoutTheSentenceAroundThem) {
  EXPECT_THAT(values_of("To: a\n\nSee (HTTP://a.example/x). www.b.example, <ftp://c.example/a_(b)> "
                        "https://d.example。 not awww.e or x@www.f or http: g\n",
                        "url"),
              ElementsAre("HTTP://a.example/x", "www.b.example", "ftp://c.example/a_(b)",
                          "https://d.example"));
}

TEST(Links, GiveTheRegisteredDomainAndTheHost) {
  const std::string html =
      "<a href=' https://u:p@WWW.Shop.co.uk.:8/x'>x</a><a href=mailto:a@b><img "
      "src=//bücher.example>";
  EXPECT_THAT(
      html_field(html, "url.domain"),
      ElementsAre("shop.co.uk", "www.shop.co.uk", "bücher.example", "xn--bcher-kva.example"));
  EXPECT_THAT(html_field(html, "url.count"), ElementsAre("2"));
}

TEST(Links, HaveTheHostThatABrowserWouldOpen) {
  EXPECT_EQ(host_of("http://bank.example@evil.example/"), "evil.example");
  EXPECT_EQ(host_of("http:\\\\evil.example\\@bank.example"), "evil.example");
  EXPECT_EQ(host_of("http://%65vil.example"), "evil.example");
  EXPECT_EQ(host_of("http://3221225985/"), "192.0.2.1");
  EXPECT_EQ(host_of("http://[2001:DB8::1]:80/"), "[2001:db8::1]");
}

}  // namespace
}  // namespace riddle
