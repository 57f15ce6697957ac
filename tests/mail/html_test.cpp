#include "mail/text/fold.h"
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

TEST(Html, TextIsHiddenInEveryUsualWay) {
  for (const char* opening : {
           "<div hidden style='color:red'><p>",
           "<table><tr style='display: none;'><td><h1>",
           "<ul style='/* x */ DISPLAY : NONE !important; display:block'><li>",
           "<span style='font-size:0'>",
           "<div style='font-size:1pt'><b>",
           "<div style='font:0/0 a'>",
           "<div style='font-size:10px'><i style='font-size:0.1em'>",
           "<font color=#FEFEFE>",
           "<font color=ffffff>",
           "<span style='color:rgb(255, 255, 255)'>",
           "<span style='color:hsl(0,0%,100%)'>",
           "<span style='color:rgba(0,0,0,0)'>",
           "<table bgcolor=navy><td style='color:#000080'>",
           "<p style='background:#000'>",
           "<p style='opacity:.0'><b style='opacity:1'>",
           "<p style='visibility:hidden'>",
           "<div style='max-height:0;overflow:hidden'>",
           "<span style='position:absolute;left:-9999px'>",
           "<div style='text-indent:-9999px'>",
           "<template>",
           "<style>.a, #b {display:none}</style><div class='x a'>",
           "<style><!--@import 'x';/*}*/div > p.a b{color:white}--></style><div><p class=a><i><b>",
           "<style>@media screen {#b {font-size:0}} p {font-size:9px}</style><p id=b>",
           "<p><font color=white>\n</p><p>",
       }) {
    EXPECT_EQ(seen(std::string("shown ") + opening + "secret"), "shown") << opening;
    EXPECT_THAT(html_field(opening + std::string("secret"), "html.hidden"), ElementsAre("secret"))
        << opening;
  }
}

TEST(Html, LayoutIsNotTakenForHiding) {
  for (const char* opening : {
           "<table><td style='font-size:0'><div style='font-size:14px'>",
           "<div style='font-size:0'><font size=1>",
           "<div style='font-size:0'><table><td>",
           "<body bgcolor=black text=white>",
           "<table style='background:#246'><td><font color=white>",
           "<table><td background=x.png style='color:white'>",
           "<div style='background:url(a;b.png) #fff;color:#fff'>",
           "<p style='background-color:#fff;background-image:linear-gradient(red,tan);color:#fff'>",
           "<div style='color:white'><a href=x>",
           "<div style='color:white;text-shadow:0 0 2px black'>",
           "<div bgcolor=black>",
           "<div style='visibility:hidden'><b style='visibility:visible'>",
           "<div style='height:0'>",
           "<div style='height:0;overflow:hidden;padding-bottom:50%'>",
           "<table><td style='height:1px;overflow:hidden'>",
           "<span style='max-height:0;overflow:hidden'>",
           "<div style='text-indent:-9999px'><br>",
           "<div style='content:\";display:none;\"'>",
           "<div style='color:red' style='display:none'>",
           "<div hidden style='display:block'>",
           "<table hidden>",
           "<td hidden>",
           "<style>.a {display:block !important}</style><div class=a style='display:none'>",
           ("<style>.a {display:none} @media (max-width:600px) "
            "{*[class=a] {display:block!important}}</style><div class=a>"),
           "<style>@media (max-width:600px) {.a {display:none}}</style><div class=a>",
           "<style media=print>.a {display:none}</style><div class=a>",
           "<style>.a:hover, .b p, .a::before {display:none}</style><div class=a>",
           "<!-- <style>div {display:none}</style> --><div>",
           "<textarea><!--</textarea>",
           "<svg><title/></svg>",
       }) {
    EXPECT_THAT(seen(opening + std::string("shown")), testing::EndsWith("shown")) << opening;
  }
}

TEST(Html, StyleSheetCountsForTheTextBeforeIt) {
  EXPECT_EQ(seen("<p class=a>x</p><p class=b hidden>y</p><style>.a{opacity:0}.b{display:block}"),
            "y");
}

TEST(Html, HiddenTextLeavesWordsAsTheReaderSeesThem) {
  EXPECT_EQ(seen("pass<b style=font-size:0> z </b>wo<i style=color:white>q</i>rd"), "password");
  EXPECT_EQ(seen("buy<i style=color:white> x </i>now"), "buy now");
  EXPECT_EQ(seen("<p style=font-size:0><b style=font-size:9px>a</b> <b style=font-size:9px>b"),
            "a b");
  EXPECT_EQ(seen("<p style=display:inline>vi</p>a</div>gra<b style=display:block>x"), "viagra x");
}

TEST(Html, PastALimitAllTextIsShownAndADefectSaysSo) {
  for (const std::string& start :
       {repeated("<div>", 600), "<style>" + repeated("p{color:red}", 9000) + "</style>",
        "<style>" + repeated("*{color:red}", 5000) + "</style>" + repeated("<p>", 100)}) {
    EXPECT_EQ(seen(start + "<b hidden>x"), "x");
    EXPECT_THAT(html_field(start, "defect"), ElementsAre("intricate-html"));
  }
  EXPECT_THAT(html_field(repeated(" ", 300'000) + "<style></style>", "defect"),
              ElementsAre("intricate-html"));
}

TEST(Html, OwnCharsetCountsWhereTheHeaderHasNone) {
  for (const char* meta :
       {"<meta charset=KOI8-R>", "<!-- <meta charset=gbk> --><meta charset='koi8-r'/>",
        "<meta content='text/html; charset=koi8-r' http-equiv=content-type>"}) {
    EXPECT_EQ(seen(meta + std::string("\xc4\xc1")), "да") << meta;
  }
  EXPECT_EQ(seen("\xef\xbb\xbf<meta charset=koi8-r>да"), "да");
  EXPECT_EQ(seen("<meta charset=utf-16>да"), "да");
  EXPECT_THAT(
      values_of("Content-Type: text/html; charset=utf-8\n\n<meta charset=koi8-r>да", "body"),
      ElementsAre("да\n"));
}

TEST(Html, DeepNestingNeedsNoStack) {
  EXPECT_EQ(seen(repeated("<div><b hidden></b>", 50'000) + "x"), "x");
}

}  // namespace
}  // namespace riddle
