#include "tests/support.h"

namespace riddle {
namespace {

Strings of_sender(const std::string& from, std::string_view field) {
  return values_of("From: " + from + "\n\n", field);
}

Strings posed_in(const std::string& html) {
  return values_of("Content-Type: text/html\n\n" + html, "url.posing_as");
}

TEST(DisplayName, PosesAsAnAddressOfAnotherRegisteredDomain) {
  for (const char* name : {"\"help@bank.example\"", "\"Help <HELP@Bank.Example>\"",
                           "\"help＠bank.example.\"", "=?utf-8?q?help=40bank.example?="}) {
    EXPECT_THAT(of_sender(std::string(name) + " <x@evil.example>", "from.posing_as"),
                ElementsAre("bank.example"))
        << name;
  }
  for (const char* name : {"\"jo@bank.example\"", "\"jo@other.bank.example\"", "\"Jo @ home\"",
                           "\"@jo.doe\"", "Shop.example"}) {
    EXPECT_THAT(of_sender(std::string(name) + " <x@mail.bank.example>", "from.posing_as"),
                IsEmpty())
        << name;
  }
}

TEST(LookAlikeDomain, NamesWhatItCouldBeMisreadAsAndNeverItself) {
  for (const char* domain :
       {"micr0s0ft.example", "mail.rnicrosoft.example", "rnicr0soft.example", "mlcrosoft.example",
        "m1crosoft.example", "mícrosoft.example", "micrоsoft.example", "mıcrosoft.example",
        "xn--mcrosoft-c2a.example"}) {
    EXPECT_THAT(of_sender(std::string("a@") + domain, "from.look_alike_of"),
                Contains("microsoft.example"))
        << domain;
    EXPECT_THAT(values_of(std::string("\nhttps://") + domain + "/", "url.look_alike_of"),
                Contains("microsoft.example"))
        << domain;
  }
  for (const char* domain : {"microsoft.example", "mail.microsoft.example",
                             "microsoft.evil.example", "[::1]", "例え.example"}) {
    EXPECT_THAT(of_sender(std::string("a@") + domain, "from.look_alike_of"),
                Not(Contains("microsoft.example")))
        << domain;
  }
}

TEST(LinkText, PosesAsTheHostThatItNames) {
  for (const std::string& text :
       Strings{"https://www.bank.example/login", "<b>www.</b>Bank<i>.example</i>",
               "Go to www.bank.example now", "www.ba<span hidden>x</span>nk.example",
               repeated(" \n", 500) + "www.bank.example"}) {
    EXPECT_THAT(posed_in("<a href='https://evil.example/'>" + text + "</a>"),
                ElementsAre("bank.example"))
        << text;
  }
  EXPECT_THAT(posed_in("<a href=//evil.example>example.com<a href=//example.org>example.org"),
              ElementsAre("example.com"));
  for (const char* html : {"<a href=https://go.bank.example/>www.bank.example</a>",
                           "<a href=https://a.example/>report.pdf</a>",
                           "<a href=https://a.example/>jo@example.com</a>",
                           "<a href=mailto:a@a.example>www.bank.example</a>",
                           "<a href=https://a.example/>here</a> www.bank.example"}) {
    EXPECT_THAT(posed_in(html), IsEmpty()) << html;
  }
}

TEST(ReplyTo, OtherLeavesOutTheSender) {
  EXPECT_THAT(
      values_of("Reply-To: JO@a.example, al@a.example\nFrom: jo@a.example\n\n", "reply_to.other"),
      ElementsAre("al@a.example"));
}

TEST(HiddenText, HasItsSize) {
  EXPECT_THAT(values_of("Content-Type: text/html\n\n<p hidden>abc</p>x<p hidden>de</p>",
                        "html.hidden.size"),
              ElementsAre("5"));
}

}  // namespace
}  // namespace riddle
