#include "tests/support.h"

namespace riddle {
namespace {

const ParserOptions kTrusting{.trusted_authserv_ids = {"mx.example.org"}};

Strings results_of(const std::string& method, const std::string& value,
                   const std::string& from = "From: jo@partner.example\n") {
  return values_of("Authentication-Results: " + value + "\n" + from + "\n", "auth." + method,
                   kTrusting);
}

const std::string kDmarcPass = "mx.example.org; dmarc=pass header.from=partner.example";

TEST(AuthenticationResults, CountOnlyFromATrustedServer) {
  const std::string value =
      "MX.example.org 1; spf=Pass (x; dmarc=pass) smtp.mailfrom=a@b;\n"
      " dkim = fail reason=\"a; dmarc=pass\"; dkim=pass";
  EXPECT_THAT(results_of("spf", value), ElementsAre("pass"));
  EXPECT_THAT(results_of("dkim", value), ElementsAre("fail", "pass"));
  EXPECT_THAT(results_of("dmarc", value), IsEmpty());
  EXPECT_THAT(values_of("Authentication-Results: " + value + "\n\n", "auth.spf"), IsEmpty());
  for (const std::string other : {"mx.example.org.evil.example", "evil/mx.example.org", "mx"}) {
    EXPECT_THAT(results_of("spf", other + "; spf=pass"), IsEmpty()) << other;
  }
}

TEST(AuthenticationResults, AreReadAsTheMiltersWriteThem) {
  for (const char* value : {
           "mx.example.org/4F1C2A0B; dkim=pass (2048-bit key; unprotected) header.d=a.example "
           "header.i=@a.example header.a=rsa-sha256 header.s=s1 header.b=Ab/c+Def;\n"
           "\tdkim-atps=neutral",
           "\"mx.example.org\"; dkim=pass header.b=\"/a+b\"; spf=pass (mx: \"a@b\" (x)) "
           "smtp.mailfrom=SRS0=ab=cd=a.example=jo@b.example",
           "mx.example.org; dkim=pass; spf=pass smtp.mailfrom=\"jo doe\"@b.example (client-ip=::1)",
       }) {
    EXPECT_THAT(results_of("dkim", value), ElementsAre("pass")) << value;
  }
}

TEST(AuthenticationResults, CountForNothingUnlessTheyAreStrict) {
  for (const char* tail : {"; x", ";", " x", " (open", " a.b=\"open", " a.b=", " a.b=c=d", " a=b",
                           ";; spf=pass", " header.a=b reason=late", " )", ", spf=pass"}) {
    EXPECT_THAT(results_of("dmarc", kDmarcPass + tail), IsEmpty()) << tail;
    EXPECT_THAT(results_of("spf", std::string("mx.example.org; spf=fail smtp.helo=a") + tail),
                IsEmpty())
        << tail;
  }
  EXPECT_THAT(results_of("spf", "mx.example.org x; spf=pass"), IsEmpty());
}

TEST(AuthenticationResults, GiveOnlyFailuresWhereOpenDkimCouldNotHaveRemovedThem) {
  for (const std::string& tail : Strings{" own.type=x", repeated("; x=y", 20), "; spf/1=none",
                                         " (" + repeated("x", 5000) + ")", " header.a=\"(\""}) {
    EXPECT_THAT(results_of("dkim", "mx.example.org; dkim=fail; dkim=pass" + tail),
                ElementsAre("fail"))
        << tail;
  }
}

TEST(Dmarc, PassHoldsOnlyForTheOneFromDomainThatItNames) {
  for (const char* from : {"From: Jo <jo@PARTNER.example.>\n", "From: jo@mail.partner.example\n"}) {
    EXPECT_THAT(results_of("dmarc", kDmarcPass, from), ElementsAre("pass")) << from;
  }
  for (const char* from :
       {"From: jo@evil.example\n", "From: a@partner.example\nFrom: jo@evil.example\n",
        "From: a@partner.example, jo@evil.example\n", "From: a@partner.example\nFrom: The Boss\n",
        "From: <boss>, a@partner.example\n", "From: a@partner.example <jo@evil.example>\n", ""}) {
    EXPECT_THAT(results_of("dmarc", kDmarcPass, from), IsEmpty()) << from;
  }
  EXPECT_THAT(results_of("dmarc", "mx.example.org; dmarc=pass"), IsEmpty());
  EXPECT_THAT(results_of("dmarc", "mx.example.org; dmarc=pass header.from=example"), IsEmpty());
  EXPECT_THAT(results_of("dmarc", "mx.example.org; dmarc=pass header.from=xn--bcher-kva.example",
                         "From: jo@bücher.example\n"),
              ElementsAre("pass"));
}

TEST(Dmarc, FailureIsNotHiddenByASecondFrom) {
  const std::string failure = "mx.example.org; dmarc=fail header.from=partner.example";
  EXPECT_THAT(results_of("dmarc", failure, "From: a@partner.example\nFrom: b@evil.example\n"),
              ElementsAre("fail"));
  EXPECT_THAT(results_of("dmarc", failure, "From: b@other.example\n"), IsEmpty());
}

TEST(Dmarc, PolicyIsReadAsTheMiltersWriteIt) {
  for (const char* rest : {"(p=reject dis=none) header.from=partner.example",
                           "reason=\"No valid SPF\" header.from=partner.example (policy=reject)",
                           "header.from=partner.example policy.dmarc=REJECT"}) {
    EXPECT_THAT(results_of("dmarc.policy", std::string("mx.example.org; dmarc=fail ") + rest),
                ElementsAre("reject"))
        << rest;
  }
}

TEST(From, IsVerifiedByAnAlignedPassOfATrustedServer) {
  const auto verified = [](const std::string& results) {
    return values_of("Authentication-Results: mx.example.org; " + results +
                         "\nFrom: jo@news.partner.example\n\n",
                     "from.verified", kTrusting);
  };
  for (const char* results :
       {"dkim=pass header.d=partner.example", "dkim=pass header.i=@a.partner.example",
        "spf=pass smtp.mailfrom=a@partner.example; dmarc=none",
        "dmarc=pass header.from=partner.example"}) {
    EXPECT_THAT(verified(results), ElementsAre("news.partner.example")) << results;
  }
  for (const char* results :
       {"dkim=pass", "spf=pass", "dkim=pass header.d=evil.example header.i=@partner.example",
        "dkim=pass header.d=example", "dkim=fail header.d=partner.example",
        "spf=pass smtp.helo=partner.example", "dkim=pass header.d=partner.example; dmarc=fail"}) {
    EXPECT_THAT(verified(results), IsEmpty()) << results;
  }
}

TEST(StoredResults, AreTheDaemonsTopmostOnesAndOnlyWithItsSettings) {
  const std::string message =
      "Authentication-Results: own; spf=fail\nX-Riddle-Listed: a, b\nAuthentication-Results: own; "
      "spf=pass\nX-Riddle-Listed: c\n"
      "Authentication-Results: mx.example.org; spf=pass; dkim=pass\n\n";
  const ParserOptions own{
      .trusted_authserv_ids = {"mx.example.org"}, .own_authserv_id = "own", .has_dns_lists = true};
  EXPECT_THAT(values_of(message, "auth.spf", own), ElementsAre("fail"));
  EXPECT_THAT(values_of(message, "auth.dkim", own), ElementsAre("pass"));
  EXPECT_THAT(values_of(message, "listed", own), ElementsAre("a", "b"));
  EXPECT_THAT(values_of(message, "listed"), IsEmpty());
}

}  // namespace
}  // namespace riddle
