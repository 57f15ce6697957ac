#include "rules/check/lint.h"
#include "rules/check/regex_lint.h"
#include "rules/match/condition_tester.h"
#include "rules/operand.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

std::string from(const std::string& address) { return "From: " + address + "\n\n"; }

Strings warnings_of(const RuleSet& set) {
  Diagnostics diagnostics;
  lint_rules({&set, 1}, diagnostics);
  Strings all;
  for (const Diagnostic& one : diagnostics.sorted()) all.push_back(to_string(one));
  return all;
}

class PastedList : public testing::Test {
 protected:
  RuleSet rules_on(const std::string& test, const std::string& lines) const {
    folder_.write("list", "# pasted\n" + lines + "\n");
    return rules_when({fmt::format(fmt::runtime(test), "{file: list}")}, folder_.path("r.yaml"));
  }

  static bool holds(const RuleSet& set, const std::string& message, const Envelope& envelope = {}) {
    return verdict_on(Matcher({set}), message, envelope).label == kSpam;
  }

  TempFolder folder_;
};

TEST_F(PastedList, OfAddressesWorks) {
  for (const char* line :
       {"Jo <jo@bad.example>", "jo@bad.example,", "jo@bad.example REJECT ask a@us.example",
        "jo@bad.example\t550 5.7.1 No", "\"jo@bad.example\"", "'jo@bad.example';",
        "<jo@bad.example>", "mailto:jo@bad.example", "Jo [mailto:jo@bad.example]",
        "Jo Doe,jo@bad.example,2026-01-01",
        "\"Doe, a@us.example\" <jo@bad.example>; B <b@c.example>", "b@c.example, jo@bad.example",
        "jo[@]bad[.]example", "jo@bad.example.", "“jo@bad.example”"}) {
    const RuleSet set = rules_on("{{from: {{in: {}}}}}", line);
    EXPECT_TRUE(holds(set, from("jo@bad.example"))) << line;
    EXPECT_FALSE(holds(set, from("a@us.example"))) << line;
    EXPECT_THAT(warnings_of(set), IsEmpty()) << line;
  }
}

TEST_F(PastedList, OfDomainsOrNetworksWorks) {
  for (const char* line :
       {"bad[.]example", "hxxps://bad(.)example/", "bad.example REJECT", "'bad.example',",
        ".bad.example  REJECT", "0.0.0.0 bad.example", "a.example;bad.example"}) {
    EXPECT_TRUE(holds(rules_on("{{from: {{under: {}}}}}", line), from("jo@x.bad.example"))) << line;
  }
  for (const char* line : {"192[.]0[.]2[.]1", "192.0.2.0/24 REJECT", "\"192.0.2.1\",spam"}) {
    EXPECT_TRUE(
        holds(rules_on("{{client.ip: {{in: {}}}}}", line), from(""), {.client_ip = "192.0.2.1"}))
        << line;
  }
}

TEST_F(PastedList, NamesEachLineThatCannotMatch) {
  for (const char* line : {"bad.example", "bad.example REJECT", "Email", "jo@", "/^jo@/ REJECT",
                           "jo@bad.example poses as a@us.example"}) {
    EXPECT_THAT(warnings_of(rules_on("{{from: {{in: {}}}}}", line)),
                ElementsAre(HasSubstr("list:2:1: warning")))
        << line;
  }
  EXPECT_THAT(warnings_of(rules_on("{{from.domain: {{in: {}}}}}", "bad.example:25")),
              ElementsAre(HasSubstr("list:2:1: warning")));
  for (const char* line : {"bad.example poses as us.example", "https://us.example/one-page"}) {
    EXPECT_THAT(error_of([&] { rules_on("{{from: {{under: {}}}}}", line); }),
                HasSubstr("list:2:1"));
  }
}

TEST_F(PastedList, ThatBothAllowsAndStopsIsNotGuessedAt) {
  const RuleSet set = rules_on("{{from: {{in: {}}}}}", "a@b.example OK\nc@d.example REJECT");
  EXPECT_FALSE(holds(set, from("a@b.example")));
  EXPECT_THAT(warnings_of(set), ElementsAre(HasSubstr("list:2:1"), HasSubstr("list:3:1")));
}

TEST(Wildcards, StandForCharactersOnTheirOwnSideOfTheAtSign) {
  for (const auto& [pattern, address, fits] :
       std::vector<std::tuple<std::string, std::string, bool>>{
           {"invoice-*@supplier.example", "Invoice-12@Supplier.example", true},
           {"invoice-*@supplier.example", "invoice-@supplier.example", true},
           {"invoice-*@supplier.example", "x-invoice-1@supplier.example", false},
           {"invoice-*@supplier.example", "invoice-1@x.supplier.example", false},
           {"*@*.supplier.example", "a@b.c.supplier.example", true},
           {"*@*.supplier.example", "a@supplier.example", false},
           {"*@*supplier.example", "a@mysupplier.example", true},
           {"jo@partner.*", "\"jo@partner.x\"@evil.example", false},
           {"j?@bücher.example", "jö@xn--bcher-kva.example", true},
           {"j?@b.example", "j@b.example", false},
           {"*a*b*", "xaxxb@c", true},
       }) {
    const std::string when = "{from: {in: ['" + pattern + "']}}";
    EXPECT_EQ(triggers(when, from(address)), fits) << pattern << " " << address;
    const RuleSet set = rules_when({when});
    const Condition& condition = *conditions_in(set.rules[0].when)[0];
    EXPECT_EQ(ConditionTester(condition).holds(
                  comparable(condition, values_of(from(address), "from")[0])),
              fits);
  }
}

TEST(InternationalDomain, IsTheSameInEitherSpellingAndInNoOther) {
  EXPECT_TRUE(triggers("{from: {is: jo@bücher.example}}", from("jo@xn--bcher-kva.example")));
  EXPECT_TRUE(triggers("{from: {is: jo@xn--bcher-kva.example}}", from("jo@BÜCHER.example")));
  EXPECT_TRUE(
      triggers("{helo: {is: bücher.example}}", from(""), {.helo = "xn--bcher-kva.example"}));
  for (const char* test : {"from: {is: a@faß.example}", "from: {under: faß.example}",
                           "from.domain: {is: faß.example}"}) {
    EXPECT_TRUE(triggers("{" + std::string(test) + "}", from("a@xn--fa-hia.example"))) << test;
    EXPECT_FALSE(triggers("{" + std::string(test) + "}", from("a@fass.example"))) << test;
  }
  EXPECT_FALSE(triggers("{from.domain: {under: fass.example}}", from("a@faß.example")));
}

TEST(TradeMark, IsNoPartOfAWord) {
  for (const char* operand : {"slimzo", "slimzo half", "Slimzo™", "™"}) {
    EXPECT_TRUE(triggers("{body: {has: " + std::string(operand) + "}}", with_body("Slimzo™ half")))
        << operand;
  }
}

TEST(MatchesVerbatim, SeesCaseLinesAndSpaces) {
  const std::string shouting = "{subject: {matches_verbatim: '^[\\p{Lu} !]{5,}$'}}";
  EXPECT_TRUE(triggers(shouting, "Subject: =?utf-8?q?=C3=96L NOW!?=\n\n"));
  EXPECT_FALSE(triggers(shouting, "Subject: Buy now!\n\n"));
  const std::string lines = "{body: {matches_verbatim: '(?m)^Pay\\s{2}\\nnow'}}";
  EXPECT_TRUE(triggers(lines, with_body("a\nPay  \nnow")));
  EXPECT_TRUE(triggers(lines, "Content-Transfer-Encoding: quoted-printable\n\nPay  =0D=0Anow"));
  EXPECT_FALSE(triggers(lines, with_body("a Pay  \nnow")));
}

TEST(Matches, DrawsAWarningWhereItLooksForWhatFoldingRemoves) {
  for (const char* regex : {"^[A-Z0-9 !]{15,}$", "a\\nb", "(?m)^a", "(?im)a$", "a\\s{2,}b", "a  b",
                            "a\\s\\sb", "\\p{Lu}", "[[:upper:]]", "(?-i)A", "[А-Я]{9}", "^[^a-z]+$",
                            "a[^\\n]*b", "a\\tb", "a\\x0ab", "a\\x{200b}b", "a[\\r\\n]+b"}) {
    EXPECT_NE(lost_by_folding(regex), "") << regex;
  }
  for (const char* regex :
       {"[a-z]+\\d{2}", "[A-Za-z]", "(?i)[A-Z]", "[Ff]ree\\s+Gift", "INV-\\d+", "a\\\\nb",
        "[\\w.-]+@", "a[ \\t]+b", "a\\s* b", "\\p{L}", "Straße", "[^\\x00-\\x7f]", "[]a]"}) {
    EXPECT_EQ(lost_by_folding(regex), "") << regex;
  }
  EXPECT_THAT(
      warnings_of(
          rules_when({"{subject: {matches: '[A-Z]'}}", "{raw.body: {matches: '[A-Z]\\n'}}"})),
      ElementsAre(testing::AllOf(HasSubstr("test.yaml:3:"), HasSubstr("matches_verbatim"))));
}

TEST(Contains, TakesAnyTextUpToTheLimit) {
  for (const std::string& text :
       {repeated("ж", 4096), repeated("%", 8192), repeated("a\\E\\Q\\", 20)}) {
    EXPECT_TRUE(triggers("{raw.body: {contains: '" + text + "'}}", with_body(text)));
    EXPECT_TRUE(triggers("{body: {contains: '" + text + "'}}", with_body(text)));
    EXPECT_FALSE(triggers("{body: {contains: '" + text + "'}}", with_body(text.substr(2))));
  }
}

}  // namespace
}  // namespace riddle
