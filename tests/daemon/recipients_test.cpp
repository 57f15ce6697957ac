#include <set>

#include "daemon/decide/journal_sink.h"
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
  /// Those who got a 452, and whom the client must send to again.
  Strings again;
};

// Notes for whom mail is held.
class HoldingJournal : public JournalSink {
 public:
  std::unique_ptr<CopyDraft> open_draft(const Settings& /*settings*/) override { return nullptr; }
  std::string release_key() const override { return {}; }

  void add(const MessageReport& report) override {
    if (!report.receipt) return;
    report.receipt->settle(answer);
    for (std::size_t i = 0; i < report.judgements.size(); ++i) {
      if (report.settlement.actions[i] != Action::hold) continue;
      for (const std::string& path : report.judgements[i].recipients)
        held_for.insert(bare_address(path));
    }
  }

  HoldReceipt::State answer = HoldReceipt::State::safe;
  std::set<std::string> held_for;
};

class SharedMessage : public testing::Test {
 protected:
  SharedMessage() {
    site_.journal = &journal_;
    site_.report = [this](const Outcome& outcome) {
      log_.push_back(to_log_line(outcome, LogFormat::text));
    };
  }

  void use(std::vector<RuleSet> sets) {
    for (RuleSet& set : sets) set.is_learned = set.path == "learned.yaml";
    site_.config.set(std::make_shared<LoadedConfig>(settings_, std::move(sets), nullptr, lists_));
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
    journal_.held_for.clear();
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
      if (response.reply.code == "452") ending.again.push_back(name);
    }
    if (ending.gets.empty() || stops(mta.data())) return ending;
    mta.header("From", " c@d");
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
  SenderLists lists_;
  HoldingJournal journal_;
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

TEST_F(SharedMessage, IsHeldInTheJournalForThoseWhoWouldNotGetItAlone) {
  settings_.journal.emplace();
  use_a_rule_for_each_action();
  EXPECT_EQ(fate_of({"vote", "jo", "quarantine", "reject", "discard"}), "jo: ham");
  EXPECT_THAT(journal_.held_for, ElementsAre("quarantine", "reject", "vote"));
  EXPECT_EQ(fate_of({"quarantine"}), "quarantine held: spam");
  EXPECT_THAT(journal_.held_for, IsEmpty());
  journal_.answer = HoldReceipt::State::failed;
  EXPECT_EQ(fate_of({"vote", "jo"}), "4");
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

Expression when_recipient_is(const Strings& patterns) {
  return {.children = {
              expression_of({.field = {FieldKind::rcpt}, .op = Operator::in, .typed = patterns})}};
}

class SiteWithPolicies : public SharedMessage {
 protected:
  SiteWithPolicies() {
    settings_.rules = {"own.yaml"};
    settings_.thresholds = {5, 10, 15};
    settings_.on_block = Action::reject;
    settings_.policies = {{"open", when_recipient_is({"abuse@*"}), Strings{}},
                          {"strict", when_recipient_is({"*@strict"}), {}, Thresholds{4, {}, 10}}};
    lists_.add("al@x", {"al.block", false, {{"a@b", 1}}});
    lists_.add("bo@x", {"bo.block", false, {{"c@d", 1}}});
    lists_.add("cy@y", {"cy.allow", true, {{"d", 1}}});
    lists_.add("y", {"y.block", false, {{"b", 1}}});
    reload();
  }

  void reload() {
    use({rules_from(R"(rules:
  - {id: bad, when: {client.ip: {is: 192.0.2.66}}, then: spam, action: reject}
  - {id: twelve, when: {body: {has: twelve}}, points: 12})",
                    "own.yaml")});
  }
};

TEST_F(SiteWithPolicies, HasARemoteClientSendOnceForEachPolicy) {
  const Strings all{"al@x", "jo@strict", "jo@x", "abuse@x", "ed@strict"};
  const Ending first = send(all);
  EXPECT_THAT(first.gets, ElementsAre("ed@strict", "jo@strict"));
  EXPECT_THAT(first.again, ElementsAre("jo@x", "abuse@x"));
  EXPECT_THAT(
      log_,
      Contains(testing::ContainsRegex("rcpt=<abuse@x> action=tempfail .* policy=open split=true")));
  login_ = "user";
  EXPECT_EQ(fate_of(all), "abuse@x ed@strict jo@strict jo@x: ham");
}

TEST_F(SiteWithPolicies, SettlesAPrivateClientsMessageAtItsEnd) {
  client_.address = "10.0.0.1";
  EXPECT_THAT(send({"jo@strict", "abuse@x"}, "twelve").gets, ElementsAre("abuse@x", "jo@strict"));
  EXPECT_THAT(log_, Contains(testing::ContainsRegex(
                        "rcpt=<jo@strict> .* action=tag alone=reject .* policy=strict")));
  EXPECT_TRUE(send({"jo@strict", "jo@x"}, "twelve").held);
  EXPECT_EQ(send({"jo@strict", "bo@x"}, "twelve").refusal, '5');
}

TEST_F(SiteWithPolicies, RefusesABadClientForEachRecipientButTheUnfiltered) {
  client_.address = "192.0.2.66";
  EXPECT_EQ(fate_of({"jo@x", "abuse@y", "jo@strict"}), "abuse@y: ham");
}

TEST_F(SiteWithPolicies, TakesOffOnlyThoseWhoBlockTheSender) {
  const Ending ending = send({"al@x", "bo@x", "cy@y", "jo@y"}, "twelve");
  EXPECT_THAT(ending.gets, ElementsAre("cy@y"));
  EXPECT_FALSE(ending.held);
  // A block of the envelope sender is told at RCPT, unless an allow list may yet overrule it.
  EXPECT_THAT(log_,
              testing::IsSupersetOf(
                  {testing::ContainsRegex(
                       "<al@x> .*sender-blocked action=reject stage=recipients .*list=al.block:1"),
                   testing::ContainsRegex("<bo@x> .*sender-blocked action=reject stage=headers"),
                   testing::ContainsRegex("<cy@y> .*sender-allowed action=tag")}));
}

// Settings that have `hold` and no journal do not load.
Action random_action(Random& random, const Settings& settings) {
  const Action action = random.pick(kActions).action;
  return action == Action::hold && !settings.journal ? Action::quarantine : action;
}

RuleSet random_rules_with_actions(Random& random, const Settings& settings,
                                  const std::string& path) {
  RuleSet set = random_rules(random, random.chance(0.3) ? Mode::vote : Mode::first_match);
  set.path = path;
  for (Rule& rule : set.rules) {
    if (random.chance(0.6)) {
      rule.when.children.front() = expression_of(
          {.field = {FieldKind::rcpt}, .op = Operator::is, .typed = {random_text(random, 1)}});
    }
    rule.action = {random_action(random, settings), "", random.pick(Strings{"a", "target"})};
  }
  return set;
}

TEST_F(SharedMessage, WhoeverWouldGetItAloneGetsItOrItIsKeptOrTheSenderTriesAgain) {
  Random random(1);
  std::size_t saved = 0;
  for (int round = 0; round < 1500; ++round) {
    use({random_rules_with_actions(random, settings_, "own.yaml"),
         random_rules_with_actions(random, settings_, "learned.yaml")});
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

class RandomSite : public SharedMessage {
 protected:
  std::string random_recipient() {
    return random_text(random_, 1) + random_.pick(Strings{"", "+tag"}) +
           random_.pick(Strings{"@x", "@y"});
  }

  LabelActions random_actions() {
    return {{"spam", {{random_action(random_, settings_), "", "target"}}}};
  }

  Strings random_files() {
    Strings files{"own.yaml", "learned.yaml", "other.yaml"};
    std::erase_if(files, [&](const std::string& /*name*/) { return random_.chance(0.3); });
    return files;
  }

  void make_up_settings() {
    settings_ = {.rules = random_files(),
                 .thresholds = random_thresholds(random_),
                 .recipient_delimiter = "+",
                 .split_recipients = random_.chance(0.7)};
    if (has_journal_) settings_.journal.emplace();
    settings_.actions = random_actions();
    if (random_.chance(0.5))
      settings_.on_block =
          random_.pick(std::array{Action::reject, Action::discard, Action::quarantine});
    for (std::size_t left = random_.below(4); left > 0; --left) {
      PolicySettings& policy =
          settings_.policies.emplace_back(PolicySettings{std::to_string(left)});
      policy.when = when_recipient_is({random_.pick(Strings{"a@*", "b@x", "*@y", "*@x"})});
      if (random_.chance(0.5)) policy.rules = random_files();
      if (random_.chance(0.5)) policy.thresholds = random_thresholds(random_);
      if (random_.chance(0.5)) policy.actions = random_actions();
    }
  }

  void make_up_site() {
    make_up_settings();
    lists_ = {};
    for (std::size_t left = random_.below(5); left > 0; --left) {
      lists_.add(random_.pick(Strings{"a@x", "b@x", "c@y", "x", "y"}),
                 {"list", random_.chance(0.4), {{random_.pick(Strings{"a@b", "c@d", "d"}), 1}}});
    }
    std::vector<RuleSet> sets;
    for (const char* path : {"own.yaml", "learned.yaml", "other.yaml"}) {
      give_random_points(sets.emplace_back(random_rules_with_actions(random_, settings_, path)),
                         random_);
    }
    use(std::move(sets));
    client_ = random_.pick(std::vector<Client>{{"a", "127.0.0.1", 0},
                                               {"a", "10.0.0.1", 1024},
                                               {"b", "192.0.2.1", 1024},
                                               {"c", "192.0.2.1", 1024}});
    login_ = random_.chance(0.2) ? "a" : "";
  }

  Random random_{2};
  bool has_journal_ = false;
};

TEST_F(RandomSite, NobodyLosesAMessageThroughAnothersPolicyOrList) {
  std::size_t saved = 0;
  std::size_t split = 0;
  for (int round = 0; round < 3000; ++round) {
    make_up_site();
    const std::string body = random_text(random_, 3);
    Strings waiting(2 + random_.below(3));
    for (std::string& name : waiting) name = random_recipient();
    std::set<std::string> wanted;
    bool one_is_stopped = false;
    for (const std::string& name : waiting) {
      const Ending alone = send({name}, body);
      ASSERT_THAT(alone.again, IsEmpty());
      wanted.insert(alone.gets.begin(), alone.gets.end());
      one_is_stopped |= alone.gets.empty();
    }

    std::set<std::string> reached;
    bool is_deferred = false;
    while (!waiting.empty()) {
      const Ending together = send(waiting, body);
      reached.insert(together.gets.begin(), together.gets.end());
      is_deferred |= together.refusal == '4';
      ASSERT_LT(together.again.size(), waiting.size()) << round;
      waiting = together.again;
      ASSERT_TRUE(waiting.empty() || (client_.address == "192.0.2.1" && login_.empty())) << round;
      split += waiting.size();
    }
    if (is_deferred) continue;
    ASSERT_THAT(reached, testing::IsSupersetOf(wanted)) << round;
    ASSERT_EQ(reached.empty(), wanted.empty()) << round;
    saved += one_is_stopped && !wanted.empty() ? 1 : 0;
  }
  EXPECT_GT(saved, 200);
  EXPECT_GT(split, 200);
}

TEST_F(RandomSite, WithAJournalEachGetsWhatItWouldAloneOrItIsHeld) {
  has_journal_ = true;
  std::size_t held = 0;
  for (int round = 0; round < 2000; ++round) {
    make_up_site();
    client_ = {"a", "10.0.0.1", 1024};
    const std::string body = random_text(random_, 3);
    Strings recipients(2 + random_.below(3));
    for (std::string& name : recipients) name = random_recipient();
    const Ending together = send(recipients, body);
    if (together.refusal == '4') continue;
    std::set<std::string> kept = journal_.held_for;
    held += !kept.empty() && !together.gets.empty() ? 1 : 0;
    kept.insert(together.gets.begin(), together.gets.end());

    std::set<std::string> delivered;
    for (const std::string& name : recipients) {
      const Ending alone = send({name}, body);
      ASSERT_THAT(kept, testing::IsSupersetOf(journal_.held_for)) << round;
      ASSERT_THAT(kept, testing::IsSupersetOf(alone.gets)) << round;
      if (!alone.held) delivered.insert(alone.gets.begin(), alone.gets.end());
    }
    ASSERT_EQ(together.held ? std::set<std::string>() : together.gets, delivered) << round;
  }
  EXPECT_GT(held, 50);
}

}  // namespace
}  // namespace riddle
