#include <set>

#include "daemon/decide/transaction.h"
#include "daemon/observe/log_line.h"
#include "tests/rules/random_rules.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

// What has become of a message once the MTA has done as it was told.
struct Ending {
  std::set<std::string> gets;
  bool held = false;
  /// Of the whole message: 4, 5, or 0 for none.
  char refusal = 0;
  std::string label;
};

class SharedMessage : public testing::Test {
 protected:
  SharedMessage() {
    site_.report = [this](const Outcome& outcome) {
      log_.push_back(to_log_line(outcome, LogFormat::text));
    };
  }

  void use(std::vector<RuleSet> sets) {
    auto config = std::make_shared<LoadedConfig>(settings_, std::move(sets));
    config->learned_files = {"learned.yaml"};
    site_.config.set(config);
  }

  // Each recipient's name is what its rule does; `vote` is rejected by a vote.
  void use_a_rule_for_each_action() {
    std::string rules = "rules:\n  - {id: wait, when: {body: {has: never}}, then: ham}\n";
    const auto add = [&](const std::string& name, const std::string& then) {
      rules += fmt::format("  - {{id: {0}, when: {{rcpt: {{is: {0}}}}}, then: {1}}}\n", name, then);
    };
    for (const char* action : {"accept", "tag", "quarantine", "tempfail", "reject", "discard"})
      add(action, std::string("spam, action: ") + action);
    add("redirect", "spam, action: redirect, redirect_to: target@x");
    add("news", "news");
    const std::string reject = "then: spam, action: reject}]\n";
    use({rules_from(rules),
         rules_from("mode: vote\nrules: [{id: v, when: {rcpt: {is: vote}}, " + reject, "vote.yaml"),
         rules_from("rules: [{id: l, when: {rcpt: {is: learned}}, " + reject, "learned.yaml")});
  }

  Ending send(const Strings& recipients, const std::string& body = "hello") {
    Ending ending;
    Transaction mta(site_);
    const auto stops = [&](const Response& response) {
      if (response.kind == Response::Kind::refuse) ending.refusal = response.reply.code.front();
      const bool stopped = ending.refusal != 0 || response.kind == Response::Kind::discard;
      if (stopped) ending.gets.clear();
      return stopped;
    };
    if (stops(mta.connect(client_)) || stops(mta.helo("a"))) return ending;
    mta.macro("auth_authen", login_);
    if (stops(mta.mail("<a@b>"))) return ending;
    for (const std::string& name : recipients) {
      mta.macro("{rcpt_addr}", name);
      const Response response = mta.recipient("<" + name + ">");
      if (response.kind == Response::Kind::proceed) ending.gets.insert(name);
    }
    if (ending.gets.empty() || stops(mta.data())) return ending;
    mta.header("Subject", " a b");
    if (stops(mta.end_of_headers()) || stops(mta.body(body))) return ending;
    const Response last = mta.end_of_message();
    if (stops(last)) return ending;
    for (const Edit& edit : last.edits) {
      if (edit.kind == Edit::Kind::add_recipient) ending.gets.insert(bare_address(edit.value));
      if (edit.kind == Edit::Kind::remove_recipient) ending.gets.erase(bare_address(edit.value));
      if (edit.name == "X-Riddle") ending.label = edit.value.substr(0, edit.value.find(';'));
      ending.held |= edit.kind == Edit::Kind::quarantine;
    }
    return ending;
  }

  std::string fate_of(const Strings& recipients) {
    const Ending ending = send(recipients);
    if (ending.refusal != 0) return {ending.refusal};
    return join(ending.gets, " ") + (ending.held ? " held" : "") + ": " + ending.label;
  }

  Settings settings_;
  Site site_;
  Client client_{"a", "192.0.2.1", 1024};
  std::string login_;
  Strings log_;
};

TEST_F(SharedMessage, IsDeferredIfOneWouldDeferIt) {
  use_a_rule_for_each_action();
  EXPECT_EQ(fate_of({"jo", "reject", "tempfail"}), "4");
}

TEST_F(SharedMessage, IsRejectedOnlyIfNobodyWouldGetOrKeepIt) {
  use_a_rule_for_each_action();
  EXPECT_EQ(fate_of({"discard", "reject"}), "5");
  EXPECT_EQ(fate_of({"discard", "vote"}), "5");
  EXPECT_EQ(fate_of({"reject", "redirect"}), "target@x: spam");
  EXPECT_EQ(fate_of({"reject", "quarantine", "discard"}), "quarantine held: spam");
}

TEST_F(SharedMessage, LosesThoseWhoseOwnRuleStopsIt) {
  use_a_rule_for_each_action();
  EXPECT_EQ(fate_of({"reject", "jo", "discard", "redirect"}), "jo target@x: ham");
  EXPECT_THAT(
      log_, ElementsAre(HasSubstr("rcpt=<reject> label=spam score=1.00 rules=reject action=reject"),
                        HasSubstr("rcpt=<jo> label=ham"), HasSubstr("action=discard"),
                        HasSubstr("action=redirect"), HasSubstr("from=<a@b> label=ham")));
}

TEST_F(SharedMessage, ReachesThoseWhoAreDueAHeldCopyUnlessAUserSentIt) {
  use_a_rule_for_each_action();
  for (const std::string name : {"vote", "learned", "quarantine"}) {
    login_ = "";
    EXPECT_EQ(fate_of({name, "jo"}), "jo " + name + ": ham");
    EXPECT_THAT(log_, Contains(HasSubstr("action=tag alone=")));
    login_ = "user";
    EXPECT_EQ(fate_of({name, "jo"}), "jo " + name + " held: ham");
  }
  EXPECT_EQ(fate_of({"reject", "jo"}), "jo: ham");
}

TEST_F(SharedMessage, GetsTheMildestLabelInAnyOrder) {
  use_a_rule_for_each_action();
  EXPECT_EQ(fate_of({"tag", "news"}), "news tag: news");
  EXPECT_EQ(fate_of({"news", "jo", "tag"}), "jo news tag: ham");
  EXPECT_EQ(fate_of({"tag", "accept"}), "accept tag: ");
}

TEST_F(SharedMessage, KeepsEachRecipientsMacrosApart) {
  use(
      {rules_from("rules: [{id: r, when: {macro.rcpt_addr: {is: a}}, then: spam, action: reject},"
                  " {id: d, when: {macro.rcpt_addr: {is: b}}, then: spam, action: discard}]")});
  EXPECT_EQ(fate_of({"a", "b", "c"}), "c: ham");
}

TEST_F(SharedMessage, ReachesOneWhoseVerdictWasFixedBeforeALimit) {
  settings_.parser.limits.header_bytes = 5;
  use(
      {rules_from("rules: [{id: p, when: {rcpt: {is: postmaster}}, then: ham},"
                  " {id: s, when: {body: {has: buy}}, then: spam}]")});
  EXPECT_EQ(fate_of({"jo"}), "5");
  EXPECT_THAT(send({"jo", "postmaster"}).gets, Contains("postmaster"));
}

TEST_F(SharedMessage, LogsAShadowRuleOnAnyRecipient) {
  use(
      {rules_from("rules: [{id: all, when: {helo: {is: a}}, then: ham},"
                  " {id: s, when: {rcpt: {is: b}}, then: spam, shadow: true}]")});
  send({"a", "b"});
  EXPECT_THAT(log_, Contains(HasSubstr("rcpt=<b> label=ham score=1.00 rules=all shadow=s")));
}

RuleSet random_rules_with_actions(Random& random, const std::string& path) {
  RuleSet set = random_rules(random, random.chance(0.3) ? Mode::vote : Mode::first_match);
  set.path = path;
  for (Rule& rule : set.rules) {
    if (random.chance(0.6)) {
      rule.when.children.front() = expression_of(
          {.field = {FieldKind::rcpt}, .op = Operator::is, .typed = {random_text(random, 1)}});
    }
    rule.action = {random.pick(kActions).action, "", random.pick(Strings{"a", "target"})};
  }
  return set;
}

TEST_F(SharedMessage, WhoeverWouldGetItAloneGetsItOrItIsKeptOrTheSenderTriesAgain) {
  Random random(1);
  std::size_t saved = 0;
  for (int round = 0; round < 1500; ++round) {
    use({random_rules_with_actions(random, "own.yaml"),
         random_rules_with_actions(random, "learned.yaml")});
    client_ = random.chance(0.3) ? Client{"a", "127.0.0.1", 0} : Client{"b", "192.0.2.1", 1024};
    login_ = random.chance(0.3) ? "a" : "";
    const std::string body = random_text(random, 3);
    Strings recipients(2 + random.below(3));
    for (std::string& name : recipients) name = random_text(random, 1);

    const Ending together = send(recipients, body);
    std::set<std::string> wanted;
    bool one_is_stopped = false;
    for (const std::string& name : recipients) {
      const Ending alone = send({name}, body);
      wanted.insert(alone.gets.begin(), alone.gets.end());
      one_is_stopped |= alone.gets.empty();
    }
    if (together.refusal == '4') continue;
    ASSERT_THAT(together.gets, testing::IsSupersetOf(wanted)) << round;
    // Nor does company let mail in that everyone's rules stop.
    ASSERT_EQ(together.gets.empty(), wanted.empty()) << round;
    saved += one_is_stopped && !wanted.empty() ? 1 : 0;
  }
  EXPECT_GT(saved, 100);
}

}  // namespace
}  // namespace riddle
