#include "config/site/policies.h"

#include "base/strings.h"
#include "config/site/disposition.h"
#include "config/site/site_rules.h"
#include "rules/check/idle_rules.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

class PolicyFile : public testing::Test {
 protected:
  Settings load(const std::string& text) const {
    return load_settings(folder_.write("s.yaml", "version: 1\nrules: [a.yaml]\n" + text));
  }

  std::string fault_in(const std::string& text) const {
    return error_of([&] { load(text); });
  }

  // The policies are named p1, p2 and so on.
  Strings warnings_when(const Strings& whens) const {
    std::string text = "policies:\n";
    for (std::size_t i = 0; i < whens.size(); ++i)
      text += fmt::format("  - {{name: p{}, when: [{}]}}\n", i + 1, whens[i]);
    Diagnostics diagnostics;
    warn_of_idle_policies(policies_as_rules(load(text)), diagnostics);
    Strings lines;
    for (const Diagnostic& one : diagnostics.sorted()) lines.push_back(one.cause);
    return lines;
  }

  TempFolder folder_;
};

TEST_F(PolicyFile, GivesEachRecipientTheFirstThatHolds) {
  const Policies policies(load(R"(recipient_delimiter: "+-"
thresholds: {spam: 6, reject: 20}
actions: {spam: {action: discard}}
policies:
  - {name: shop, when: {rcpt: {is: al+shop@a.example}}, actions: {}}
  - {name: al, when: {rcpt: {is: al@a.example}}, rules: []}
  - {name: out, when: {auth.user: {exists: true}}, thresholds: {quarantine: 9}}
  - {name: a, when: {rcpt.domain: {is: a.example}}}
)"));
  EXPECT_EQ(policies.of({}, "<al+shop@a.example>").policy.name, "shop");
  EXPECT_EQ(policies.of({.auth_user = "jo"}, "<AL-x@A.example>").policy.name, "al");
  EXPECT_EQ(policies.of({.auth_user = "jo"}, "<bo@a.example>").policy.name, "out");
  EXPECT_EQ(policies.of({}, "<bo@a.example>").policy.name, "a");
  EXPECT_EQ(policies.of({}, "<al@a-b.example>").policy.name, "default");
  EXPECT_EQ(policies.of({}, "").policy.name, "default");
  const auto all = policies.all();
  EXPECT_THAT(all[1].actions, IsEmpty());
  EXPECT_THAT(all[2].rules, IsEmpty());
  EXPECT_EQ(to_string(all[3].thresholds), "spam 5, quarantine 9");
  EXPECT_EQ(to_string(all[4].thresholds), "spam 6, reject 20");
  EXPECT_EQ(all[4].actions.size(), 1);
}

TEST_F(PolicyFile, LoadsARuleFileOnceHoweverItIsSpelled) {
  for (const char* name : {"a.yaml", "b/b.yaml"}) folder_.write(name, "version: 1\nrules: []");
  const Settings settings = load(
      "policies: [{name: p, when: {helo: {is: a}}, rules: [b/b.yaml, b/../a.yaml, ./a.yaml]}]");
  const Matcher matcher = compile_site_rules(settings, load_site_rules(settings));
  EXPECT_EQ(matcher.sets().size(), 2);
  EXPECT_THAT(matcher.orders(), ElementsAre(ElementsAre(0), ElementsAre(1, 0)));
}

TEST_F(PolicyFile, NamesEachFaultWithItsLine) {
  const std::string policy = "policies:\n  - {name: p, when: {helo: {is: a}}";
  for (const auto& [text, fault] : std::map<std::string, std::string>{
           {"thresholds: {quarantine: 15, reject: 10}",
            ":3:38: the thresholds are out of order: reject is 10, below quarantine at 15"},
           {policy + ", thresholds: {reject: 4}}", "reject is 4, below spam at 5"},
           {"thresholds: {tag: 5}", ":3:14: unknown key \"tag\""},
           {"thresholds: 5", "must be a mapping"},
           {"policies: {p: {}}", "start each policy with \"- name:\""},
           {"policies: [{name: p}]", "\"when\" is missing"},
           {"policies: [{name: p, when: {subject: {has: a}}}]",
            ":3:29: a policy is chosen at RCPT, when subject"},
           {"policies: [{name: p, when: {not: {rcpt.count: {gt: 1}}}}]",
            "when rcpt.count is not known"},
           {"policies: [{name: p, when: {rule: a}}]", "cannot name a rule"},
           {"policies: [{name: default, when: {helo: {is: a}}}]", "choose another name"},
           {policy + "}\n  - {name: p, when: {helo: {is: b}}}",
            ":5:5: duplicate policy \"p\", first on line 4"},
           {"recipient_delimiter: plus", "cannot be a recipient delimiter"},
           {"on_block: reject", "on_block needs block lists"}}) {
    EXPECT_THAT(fault_in(text), HasSubstr(fault));
  }
}

TEST_F(PolicyFile, WarnsOfAPolicyThatAnEarlierOneShadows) {
  for (const Strings& whens : std::vector<Strings>{
           {"rcpt.domain: {is: a.example}", "rcpt: {in: [jo@a.example, al@a.example]}"},
           {"rcpt.domain: {in: [a.example, b.example]}", "rcpt.domain: {is: B.example}"},
           {"rcpt.domain: {under: a.example}", "rcpt.domain: {is: law.a.example}"},
           {"rcpt: {is: 'abuse@*'}", "rcpt: {is: abuse@a.example}, helo: {is: a}"},
           {"auth.user: {exists: true}", "auth.user: {is: jo}"}}) {
    EXPECT_THAT(warnings_when(whens),
                ElementsAre(HasSubstr("\"p2\" is shadowed by the earlier policy \"p1\" (line 4)")))
        << whens[0];
    EXPECT_THAT(warnings_when({whens[1], whens[0]}), IsEmpty()) << whens[0];
  }
  EXPECT_THAT(warnings_when({"rcpt: {is: a@b}", "rcpt: {is: c@d}", "rcpt: {in: [a@b, c@d]}"}),
              ElementsAre(HasSubstr("shadowed by earlier ones")));
}

TEST_F(PolicyFile, ThresholdsOnlyMakeAnActionHarsher) {
  const Matcher matcher({rules_from(R"(mode: vote
bias: {ham: 2}
rules:
  - {id: lost, when: {body: {has: lost}}, then: spam, action: discard}
  - {id: five, when: {body: {has: five}}, points: 5}
  - {id: ten, when: {body: {has: ten}}, points: 10}
)")});
  const auto done = [&](const std::string& spam, const std::string& body) {
    const Policy policy = policies_of(
        load("thresholds: {quarantine: 10, reject: 15}\nactions: {spam: " + spam + "}"))[0];
    const Disposition disposition = disposition_of(
        judge_message(matcher, with_body(body), {.thresholds = policy.thresholds}).verdict, policy);
    return std::string(
        trim(fmt::format("{} {}", to_string(disposition.action), disposition.reply.text)));
  };
  EXPECT_EQ(done("{}", "five lost"), "tag");
  EXPECT_EQ(done("{action: redirect, redirect_to: a@b}", "ten"), "quarantine");
  EXPECT_EQ(done("{action: discard}", "ten"), "discard");
  EXPECT_EQ(done("{reply: No thanks}", "five ten"), "reject No thanks");
}

TEST(SplittingRecipients, IsOnlyForARemoteClientThatHasNotLoggedIn) {
  for (const char* remote : {"192.0.2.1", "172.32.0.1", "2001:db8::1"})
    EXPECT_TRUE(may_split_recipients({}, {.client_ip = remote})) << remote;
  for (const char* own : {"", "127.0.0.2", "::1", "10.1.2.3", "172.31.0.1", "192.168.1.1",
                          "169.254.0.1", "fe80::1", "fe80::1%eth0", "fd00::1", "::ffff:10.0.0.1"}) {
    EXPECT_FALSE(may_split_recipients({}, {.client_ip = own})) << own;
  }
  EXPECT_FALSE(may_split_recipients({}, {.client_ip = "192.0.2.1", .auth_user = "jo"}));
  EXPECT_FALSE(may_split_recipients({.dry_run = true}, {.client_ip = "192.0.2.1"}));
  EXPECT_FALSE(may_split_recipients({.split_recipients = false}, {.client_ip = "192.0.2.1"}));
}

}  // namespace
}  // namespace riddle
