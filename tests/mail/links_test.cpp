#include "mail/text/url.h"
#include "tests/support.h"

namespace riddle {
namespace {

Strings in_text(const std::string& text, std::string_view field = "url") {
  return values_of("To: a\n\n" + text + "\n", field);
}

Strings in_html(const std::string& html, std::string_view field = "url") {
  return values_of("Content-Type: text/html\n\n" + html, field);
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
  EXPECT_THAT(in_html(html, "url.domain"), ElementsAre("shop.co.uk", "www.shop.co.uk",
                                                       "bücher.example", "xn--bcher-kva.example"));
  EXPECT_THAT(in_html(html, "url.count"), ElementsAre("2"));
}

TEST(Links, HaveTheHostThatABrowserWouldOpen) {
  EXPECT_EQ(host_of("http://bank.example@evil.example/"), "evil.example");
  EXPECT_EQ(host_of("http:\\\\evil.example\\@bank.example"), "evil.example");
  EXPECT_EQ(host_of("http://%65vil.example"), "evil.example");
  EXPECT_EQ(host_of("http://3221225985/"), "192.0.2.1");
  EXPECT_EQ(host_of("http://[2001:DB8::1]:80/"), "[2001:db8::1]");
}

TEST(Links, NeedNoSchemeInTextIfAPathFollows) {
  EXPECT_THAT(
      in_text("Go to bad.example/login, (bit.ly/) or...shop.zip:8080/a 192.0.2.1/x пример.рф/я"),
      ElementsAre("bad.example/login", "bit.ly/", "shop.zip:8080/a", "192.0.2.1/x", "пример.рф/я"));
  EXPECT_THAT(in_text("and/or 1.5/2 e.g./i.e. 10.0.0.0/8 /etc/conf.dir/x jo@a.example/b a.example"),
              IsEmpty());
}

TEST(Links, EndWhereTheirHostEnds) {
  for (const char* text : {"请登录www.bad.example查看详情", "👉https://www.bad.example👈",
                           "_https://www.bad.example_", "https://www.bad.example...and more",
                           "...www.bad.example에서", "请登录www.bad.example或a.b",
                           "https://www.bad.exam\u00adple", "https://www.bad.exａmple"}) {
    EXPECT_THAT(in_text(text, "url.domain"), ElementsAre("bad.example", "www.bad.example")) << text;
  }
  EXPECT_THAT(in_text("https://www.abc中文.example/", "url.domain"), Contains("abc中文.example"));
}

TEST(Links, DoNotSwallowTheNext) {
  for (const char* text :
       {"[https://a.example](https://b.example)", "https://a.example,https://b.example",
        "<https://a.example|https://b.example>"}) {
    EXPECT_THAT(in_text(text), ElementsAre("https://a.example", "https://b.example")) << text;
  }
}

TEST(Links, LeadOnThroughRedirectors) {
  const std::string link =
      "https://a.example/"
      "?u=https%3A%2F%2Fb.example%2F%3Fq%3Dhttp%253A%252F%252Fc.example&r=www.d.example";
  EXPECT_THAT(in_text(link, "url.domain"),
              ElementsAre("a.example", "b.example", "c.example", "d.example", "www.d.example"));
  EXPECT_THAT(in_text(link, "url.count"), ElementsAre("1"));
}

TEST(Links, KeepTheirHostBehindAnyPadding) {
  const std::string user = "https://" + std::string(100'000, 'a') + "@bad.example/x";
  EXPECT_THAT(in_text(user), ElementsAre("bad.example/x"));
  for (const std::string& target : {user, std::string(3 << 20, ' ') + "https://bad.example",
                                    "https:" + repeated("/\n", 9000) + "bad.example"}) {
    EXPECT_THAT(in_html("<a href='" + target + "'>", "url.domain"), ElementsAre("bad.example"));
  }
}

TEST(Links, AreJoinedToTheBaseOrElseNameTheirOwnHost) {
  EXPECT_THAT(
      in_html(
          "<base href='https://a.example/b/c?d'><a href=e><a href=/f><img src=../g><a href=#h>"),
      ElementsAre("https://a.example/b/c?d", "https://a.example/b/e", "https://a.example/f",
                  "https://a.example/g"));
  EXPECT_THAT(in_html("<a href=a.example/b><a href=c.example><a href=index.html><a href=tel:1.2>"
                      "<img src=logo.webp><a href=mailto:jo@d.example><a href=../e.f/g>"),
              ElementsAre("a.example/b", "c.example"));
}

TEST(Links, AreTakenFromEveryPlaceThatOpensOne) {
  for (const char* html :
       {"<!--[if mso]><v:roundrect href='https://a.example'><![endif]-->",
        "<meta http-equiv=refresh content=\"0; URL='https://a.example'\">",
        "<button formaction=https://a.example>", "<svg><a xlink:href=https://a.example>"}) {
    EXPECT_THAT(in_html(html), ElementsAre("https://a.example")) << html;
  }
  EXPECT_THAT(in_html("<!-- <a href=https://a.example> --><meta content='width=1.ab'>"), IsEmpty());
}

}  // namespace
}  // namespace riddle
