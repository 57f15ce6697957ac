#include "base/strings.h"
#include "config/site/policies.h"
#include "rules/file/sender_list_loader.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

class Lists : public testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const {
    folder_.write("lists/" + name, text);
  }

  SenderLists load(LoadReport& report) const {
    return read_sender_lists(find_sender_lists(folder_.path("lists"), report), report.diagnostics);
  }

  Strings findings() const {
    LoadReport report;
    load(report);
    Strings lines;
    for (const Diagnostic& one : report.diagnostics.sorted()) lines.push_back(to_string(one));
    return lines;
  }

  // The first reason, or else the label.
  std::string judged(const std::string& headers,
                     const std::string& mail_from = "bounce@else.example",
                     const std::string& to = "Alice@example.org") const {
    LoadReport report;
    const SenderLists lists = load(report);
    report.diagnostics.throw_if_errors();
    const Policies policies({.rules = {"some"}, .recipient_delimiter = "+"});
    const Reading reading{.options = {.trusted_authserv_ids = {"mx"}},
                          .envelope = {.mail_from = mail_from},
                          .lists = policies.lists_of(to, policies.of_site(), lists)};
    const Matcher matcher(sets_);
    const Verdict verdict = judge_message(matcher, headers + "\n\nbuy\n", reading).verdict;
    return std::string(verdict.reasons().empty() ? verdict.label : verdict.reasons().front());
  }

  TempFolder folder_;
  std::vector<RuleSet> sets_;
};

const std::string kAllowed = "sender-allowed";
const std::string kBlocked = "sender-blocked";
const std::string kFromJo = "From: Jo <JO@a.example>";

TEST_F(Lists, BlockMatchesAnyFromOrTheEnvelopeSender) {
  write("alice@example.org.block", "jo@a.example\nbad.example\n");
  EXPECT_EQ(judged(kFromJo), kBlocked);
  EXPECT_EQ(judged("From: x@y.example, jo@a.example"), kBlocked);
  EXPECT_EQ(judged("From: x@y.example", "<x@mail.bad.example>"), kBlocked);
  EXPECT_EQ(judged("From: jo@a.example <x@notbad.example>", ""), "ham");
  EXPECT_EQ(judged(kFromJo, "", "<alice+shop@Example.ORG>"), kBlocked);
  EXPECT_EQ(judged(kFromJo, "", "bob@example.org"), "ham");
}

TEST_F(Lists, AllowMatchesTheOneFromUnlessDmarcFailed) {
  write("alice@example.org.allow", "jo@a.example\n");
  EXPECT_EQ(judged(kFromJo), kAllowed);
  EXPECT_EQ(judged(kFromJo + "\nAuthentication-Results: mx; dmarc=fail header.from=a.example"),
            "ham");
  for (const char* more : {", x@y.example", "\nFrom: x@y.example", "\nFrom: The Bank"})
    EXPECT_EQ(judged(kFromJo + more), "ham") << more;
}

TEST_F(Lists, AllowMatchesAnEnvelopeSenderOnlyWithATrustedPassForIt) {
  write("alice@example.org.allow", "jo@a.example\n");
  const auto with = [&](const std::string& results) {
    return judged("From: x@y.example\nAuthentication-Results: " + results, "jo@a.example");
  };
  EXPECT_EQ(with("mx; spf=pass smtp.mailfrom=jo@a.example"), kAllowed);
  EXPECT_EQ(with("mx; spf=pass smtp.mailfrom=A.example"), kAllowed);
  EXPECT_EQ(with("mx; spf=pass"), kAllowed);
  for (const char* results :
       {"other; spf=pass smtp.mailfrom=a.example", "mx; spf=softfail smtp.mailfrom=a.example",
        "mx; spf=pass smtp.helo=a.example", "mx; spf=pass smtp.mailfrom=y.example"}) {
    EXPECT_EQ(with(results), "ham") << results;
  }
}

TEST_F(Lists, OfTheUserGoBeforeTheDomainsAndThenTheNarrowestEntryWins) {
  write("example.org.block", "jo@a.example\nc.example\n");
  write("alice@example.org.allow", "a.example\nboss@b.example\nboth.example\n");
  write("alice@example.org.block", "ads@a.example\nb.example\nboth.example\n");
  EXPECT_EQ(judged(kFromJo), kAllowed);
  EXPECT_EQ(judged(kFromJo, "", "bob@example.org"), kBlocked);
  EXPECT_EQ(judged("From: boss@b.example"), kAllowed);
  for (const char* sender : {"ads@a.example", "x@c.example", "x@both.example"})
    EXPECT_EQ(judged(std::string("From: ") + sender), kBlocked) << sender;
}

TEST_F(Lists, GoAfterTheAdminsRulesAndBeforeAllElse) {
  write("alice@example.org.allow", "jo@a.example\n");
  RuleSet learned = rules_when({"body: {has: buy}"});
  learned.is_learned = true;
  sets_ = {learned,
           rules_from("mode: vote\nrules: [{id: v, when: {body: {has: buy}}, then: spam}]"),
           rules_from("default: spam\nrules: [{id: p, when: {body: {has: buy}}, points: 99}]")};
  EXPECT_EQ(judged(kFromJo), kAllowed);
  sets_.push_back(rules_from("rules: [{id: own, when: {body: {has: buy}}, then: spam}]"));
  EXPECT_EQ(judged(kFromJo), kAllowed) << "after a default rule, it never decides";
  sets_[2].default_label.clear();
  EXPECT_EQ(judged(kFromJo), "own");
}

TEST_F(Lists, TakeLinesAsPeopleTypeAndPasteThem) {
  for (const char* line :
       {"\ufeffJo@A.example \r\n", "\"Smith, Jo\" <jo@a.example>", "mailto:jo@a.example # Jo",
        "@a.example", "*@a.example", ".a.example", "*.a.example", "A.example.", "j?@*.example",
        "a[.]example", "https://a.example/", "a.example REJECT",
        "blacklist_from x@b.example *@a.example", "x@b.example, jo@a.example"}) {
    write("ALICE@example.org.block", line);
    EXPECT_EQ(judged(kFromJo), kBlocked) << line;
    EXPECT_EQ(judged("From: al@b.test"), "ham") << line;
  }
  write("ALICE@example.org.block", "bücher.example");
  EXPECT_EQ(judged("From: jo@xn--bcher-kva.example"), kBlocked);
}

TEST_F(Lists, InDoubtAreErrorsWithTheirLines) {
  for (const char* line :
       {"jo", "Jo Smith", "jo@", "@", "*", "192.0.2.1", "a.example/page", "jo@a.example OK",
        "whitelist_from jo@a.example", "blacklist_to jo@a.example", "jo @a.example",
        "jo at a.example", "/^jo@a/"}) {
    write("example.org.block", std::string("# Ours\n") + line);
    EXPECT_THAT(findings(), ElementsAre(HasSubstr("example.org.block:2:1: \""))) << line;
  }
  write("example.org.block", "");
  EXPECT_THAT(findings(), ElementsAre(HasSubstr("the list is empty")));
}

TEST_F(Lists, ThatAllowTheirOwnDomainGetAWarning) {
  write("al@example.org.allow", "bo@example.org\n@example.org\n");
  EXPECT_THAT(findings(), ElementsAre(HasSubstr(":2:1: warning: \"@example.org\" allows the")));
}

TEST_F(Lists, WithAnotherNameAreNamedInAWarning) {
  EXPECT_THAT(findings(), ElementsAre(HasSubstr("cannot read the folder")));
  for (const char* name : {".a@b.example.allow.swp", "a@b.example.allow~", "README",
                           "a@b.example.allow.txt", "alice.allow"})
    write(name, "a.example");
  EXPECT_THAT(findings(), ElementsAre(HasSubstr("allow.txt: warning: this is not read"),
                                      HasSubstr("alice.allow: warning: this names no user")));
}

}  // namespace
}  // namespace riddle
