#include "base/strings.h"
#include "mail/parser.h"
#include "tests/support.h"

namespace riddle {
namespace {

Strings shown_in(const std::string& message) {
  Strings texts;
  for (const std::string& text : values_of(message, "body.shown")) texts.emplace_back(trim(text));
  return texts;
}

void expect_read_as(const std::string& text, const std::string& plain, const Strings& disguises) {
  const std::string message = "Subject: " + text + "\n\n" + text + "\n";
  EXPECT_THAT(shown_in(message), ElementsAre(plain));
  EXPECT_THAT(values_of(message, "subject.shown"), ElementsAre(plain));
  EXPECT_EQ(values_of(message, "disguise"), disguises) << text;
  EXPECT_THAT(values_of(message, "subject"), ElementsAre(text));
  EXPECT_THAT(values_of(message, "body"), ElementsAre(text + "\n"));
}

std::string entity(const std::string& type, const std::string& content) {
  return "Content-Type: " + type + "\n\n" + content;
}

std::string multipart(const std::string& subtype, const Strings& parts) {
  const std::string mark = "--" + subtype + "\n";
  return entity("multipart/" + subtype + "; boundary=" + subtype,
                mark + join(parts, "\n" + mark) + "\n--" + subtype + "--\n");
}

TEST(LookAlikes, OfAnyAlphabetAreReadAsLatinInLatinWords) {
  for (const auto& [text, plain] : {std::pair{"Pаypаl ассоunt", "Paypal account"},
                                    {"ΙΝVΟΙCΕ fοr yου", "INVOICE for you"},
                                    {"get а сору tоdау", "get a copy today"},
                                    {"bօnսs ᎪᏴout", "bonus ABout"},
                                    {"cliск τhese", "click these"},
                                    {"οpen τhis nοw", "open this now"},
                                    {"fr\u200bее", "fr\u200bee"},
                                    {"ɑmazinɡ", "amazing"}}) {
    expect_read_as(text, plain, {"mixed-scripts"});
  }
}

TEST(LookAlikes, LatinOnesAreReadAsRussianOrGreekInWordsOfThose) {
  expect_read_as("Дешёвaя paссылкa", "Дешёвая рассылка", {"mixed-scripts"});
  expect_read_as("Δωρεάν πρoσφoρά", "Δωρεάν προσφορά", {"mixed-scripts"});
}

TEST(Disguises, AreNotSeenInHonestText) {
  for (const char* text :
       {"Вот сор у реки, а он с Windows и USB-портом", "ТОРТ", "Ο καιρός είναι ΚΑΛΟΣ στο Zoom",
        "Її сорочка і SMSки", "5 μsec, 3 kΩ, ΔT", "kırmızı café", "email을 וGoogle 我 是 中 国 人",
        "U.S.A. has a, b, c, d", "а я и не знал", "1 2 3 4 5", "is a b c do"}) {
    expect_read_as(text, text, {});
  }
}

TEST(SpacedLetters, AreJoinedWhateverPartsThem) {
  for (const auto& [text, plain] : {std::pair{"I  w a n t  F R E E  cash", "I  want  FREE  cash"},
                                    {"p.i.l.l.s, c-h-e-a-p!", "pills, cheap!"},
                                    {"a s_a_l_e", "a sale"},
                                    {"w - i - n - s", "wins"},
                                    {"l\u00a0o\u00a0a\u00a0n", "loan"},
                                    {"С К И Д К А", "СКИДКА"}}) {
    expect_read_as(text, plain, {"spaced-letters"});
  }
  expect_read_as("f r е е", "free", {"mixed-scripts", "spaced-letters"});
}

TEST(Disguises, InTheSendersNameCount) {
  EXPECT_THAT(values_of("From: Pаypal <a@b.example>\n\nx\n", "disguise"),
              ElementsAre("mixed-scripts"));
}

TEST(Alternatives, OnlyTheChoiceThatClientsShowIsShown) {
  const std::string plain = entity("text/plain", "plain http://plain.example/");
  const std::string page = entity("text/html", "<a href=http://page.example/>page</a>");
  const std::string both = multipart("alternative", {plain, page});
  EXPECT_THAT(shown_in(both), ElementsAre("page"));
  EXPECT_THAT(values_of(both, "url.shown"), ElementsAre("http://page.example/"));
  EXPECT_THAT(values_of(both, "body.shown.size"), ElementsAre("4"));
  EXPECT_EQ(values_of(both, "body").size(), 2);
  EXPECT_EQ(values_of(both, "url").size(), 2);

  const auto choosing = [](const Strings& parts) {
    return shown_in(multipart("alternative", parts));
  };
  const std::string other = entity("text/html", "other");
  EXPECT_THAT(choosing({other, page}), ElementsAre("page"));
  EXPECT_THAT(choosing({plain, page, entity("text/x-amp-html", "amp")}), ElementsAre("page"));
  EXPECT_THAT(choosing({plain, multipart("mixed", {page, other})}), ElementsAre("page\nother"));
  EXPECT_THAT(choosing({plain, entity("text/html", "<img src=cid:1>")}), IsEmpty());
  EXPECT_THAT(choosing({plain, entity("image/png", "")}), ElementsAre(HasSubstr("plain")));
  EXPECT_THAT(choosing({page, plain}), ElementsAre("page", HasSubstr("plain")));
  EXPECT_THAT(shown_in(multipart("mixed", {both, entity("text/plain", "footer")})),
              ElementsAre("page", "footer"));
}

TEST(Alternatives, PaddingNeitherShowsThePlainOneNorHidesThePage) {
  const std::string padding = repeated("lorem http://pad.example/ ipsum\n", 10'000);
  const std::string message =
      multipart("alternative", {entity("text/plain", "unread " + padding),
                                entity("text/html", padding + "l a s t http://last.example/")});
  EXPECT_THAT(shown_in(message),
              ElementsAre(testing::AllOf(Not(HasSubstr("unread")), HasSubstr("last h"))));
  EXPECT_THAT(values_of(message, "url.shown"),
              testing::AllOf(testing::SizeIs(10'001), Contains("http://last.example/")));
}

TEST(Digest, IsOfTheSendersDomainTheSubjectAndTheTextAndNeverChanges) {
  const auto digest_of = [](const std::string& message) { return values_of(message, "digest"); };
  const Strings stored{"2b1a8b65de49ec61"};
  EXPECT_EQ(digest_of("From: a@x.example\nSubject: Hi there\n\nsome text\n"), stored);
  EXPECT_EQ(digest_of("Subject: =?utf-8?q?Hi?=\r\n there\r\nFrom: B <b@X.example>\r\n" +
                      entity("text/html", "<p>some</p> text")),
            stored);
  for (const char* other : {"From: a@y.example\nSubject: Hi there\n\nsome text\n",
                            "From: a@x.example\nSubject: Hi there!\n\nsome text\n",
                            "From: a@x.example\nSubject: Hi there some\n\ntext\n",
                            "From: a@x.example\nSubject: Hi there\n\ntext some\n",
                            "Subject: Hi there\n\nsome text\n"}) {
    EXPECT_NE(digest_of(other), stored) << other;
  }
}

TEST(ShownLinks, LeaveOutThoseInHiddenText) {
  const std::string message =
      entity("text/html",
             "<div hidden><a href=http://a.example/>a</a></div><a href=http://b.example/>b</a>");
  EXPECT_THAT(values_of(message, "url.shown"), ElementsAre("http://b.example/"));
}

TEST(ShownText, OfALongPartDoesNotDependOnItsChunks) {
  const Strings pieces{"f r e e ", "wоrd ", "слово", "\n", "é", "a", " ", "http://a.example/ "};
  Random random(3);
  for (int round = 0; round < 20; ++round) {
    std::string text;
    for (std::size_t left = random.below(30'000); left > 0; --left) text += random.pick(pieces);
    const std::string part = entity(round % 2 == 0 ? "text/plain" : "text/html", text);
    const std::string message = round % 4 < 2 ? part : multipart("alternative", {part});
    const ParserOptions options;
    FieldValues values;
    MessageParser parser(options, values);
    for (const std::string_view chunk : chunks_of(message, 300, random)) parser.feed(chunk);
    parser.finish();
    ASSERT_TRUE(values.all() == fields_of(message).all()) << round;
    const auto visible = std::ranges::count_if(join(values.of({FieldKind::body_shown}), ""),
                                               [](char c) { return !is_space(c); });
    EXPECT_THAT(values.of({FieldKind::body_shown_size}), ElementsAre(std::to_string(visible)));
  }
}

}  // namespace
}  // namespace riddle
