#include "daemon/decide/transaction.h"

#include "daemon/observe/log_line.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

using Kind = Response::Kind;

class Smtp : public testing::Test {
 protected:
  Smtp() {
    use("  []\n");
    mta_.emplace(site_);
    site_.report = [this](const Outcome& outcome) {
      log_.push_back(to_log_line(outcome, LogFormat::text));
    };
  }

  void use(const std::string& rules) {
    site_.config.set(std::make_shared<LoadedConfig>(
        settings_, std::vector{rules_from("rules:\n" + rules)}, site_.config.get().get()));
  }

  void begin_message() {
    mta_->connect({"host.example", "192.0.2.1"});
    mta_->helo("host.example");
    mta_->mail("<a@b.example>");
    mta_->recipient("<c@d.example>");
    mta_->data();
  }

  // Each edit as `name: value`.
  Strings finish(std::string_view body) {
    mta_->body(body);
    Strings edits;
    for (const Edit& edit : mta_->end_of_message().edits) {
      edits.push_back(edit.name + (edit.index > 0 ? "#" + std::to_string(edit.index) : "") + ": " +
                      edit.value);
    }
    return edits;
  }

  Settings settings_;
  Site site_;
  std::optional<Transaction> mta_;
  Strings log_;
};

const std::string kSpamRule = "  - {id: s, when: {body: {has: buy}}, then: spam}\n";
const std::string kBlockRule =
    "  - {id: block, when: {client.ip: {in: 192.0.2.0/24}}, then: spam, action: reject}\n";

TEST_F(Smtp, RejectsAtTheFirstStageThatSettlesIt) {
  use(kBlockRule);
  EXPECT_EQ(mta_->connect({"h", "192.0.2.1"}).reply.code, "550");
  EXPECT_THAT(log_, ElementsAre(HasSubstr("client=192.0.2.1 from=- label=spam score=1.00 "
                                          "rules=block action=reject stage=connect")));
}

TEST_F(Smtp, LaterRejectWaitsForEarlierAllow) {
  use("  - {id: users, when: {auth.user: {exists: true}}, then: ham}\n" + kBlockRule);
  EXPECT_EQ(mta_->connect({"h", "192.0.2.1"}).kind, Kind::proceed);
  EXPECT_EQ(mta_->helo("h").kind, Kind::proceed);
  mta_->macro("{auth_authen}", "jo");
  EXPECT_EQ(mta_->mail("<a@b>").kind, Kind::proceed);
  EXPECT_EQ(mta_->mail("<a@b>").kind, Kind::refuse);
}

TEST_F(Smtp, LocalMailIsRefusedOnlyAtItsEnd) {
  use("  - {id: block, when: {client.ip: {exists: true}}, then: spam, action: reject}\n");
  EXPECT_EQ(mta_->connect({"proxied", "192.0.2.1", 0}).kind, Kind::refuse);
  EXPECT_EQ(mta_->connect({"localhost", "127.0.0.1", 0}).kind, Kind::proceed);
  EXPECT_EQ(mta_->mail("a@b").kind, Kind::proceed);
  EXPECT_EQ(mta_->recipient("c@d").kind, Kind::proceed);
  EXPECT_EQ(mta_->end_of_message().kind, Kind::refuse);
}

TEST_F(Smtp, SkipsTheBodyOnceTheVerdictIsFixedAndNoShadowRuleWaits) {
  use(kSpamRule + "  - {id: w, when: {body: {has: late}}, then: spam, shadow: true}\n");
  begin_message();
  EXPECT_EQ(mta_->body("buy this ").kind, Kind::proceed);
  EXPECT_EQ(mta_->body("too late for ").kind, Kind::skip_body);
  EXPECT_THAT(finish(""), ElementsAre("X-Riddle: spam; score=1.00; rules=s"));
  EXPECT_THAT(log_, ElementsAre(HasSubstr("shadow=w")));
}

const std::string kPointRules =
    "  - {id: net, when: {client.ip: {in: 192.0.2.0/24}}, points: 20}\n"
    "  - {id: buy, when: {body: {has: buy}}, points: 3}\n";

TEST_F(Smtp, RejectsByPointsAsSoonAsNoNegativeOnesCanSaveIt) {
  settings_.thresholds.reject = 15;
  use(kPointRules + "  - {id: less, when: {body: {has: tea}}, points: -5}\n");
  EXPECT_EQ(mta_->connect({"h", "192.0.2.1"}).reply.code, "550");
  use(kPointRules + "  - {id: less, when: {subject: {has: tea}}, points: -5.5}\n");
  begin_message();
  EXPECT_EQ(mta_->end_of_headers().reply.code, "550");
  EXPECT_THAT(log_.back(),
              testing::ContainsRegex("stage=headers .* points=20.00 point_rules=net$"));
  begin_message();
  mta_->header("Subject", " tea");
  EXPECT_EQ(mta_->end_of_headers().kind, Kind::proceed);
  EXPECT_EQ(mta_->body("buy this ").reply.code, "550");
}

TEST_F(Smtp, SpamHeadersReplaceForgedOnesAndShowAllPoints) {
  settings_.parser.spam_headers = true;
  settings_.actions["spam"] = {.subject_prefix = "[SPAM {points}]",
                               .headers = {{"x-spam-flag", "Yes, {points}"}}};
  use(kPointRules);
  begin_message();
  for (const char* name : {"X-Spam-Flag", "x-spam-status", "X-SPAM-STATUS"})
    mta_->header(name, " No");
  EXPECT_EQ(mta_->body("a b ").kind, Kind::proceed);
  EXPECT_THAT(finish("buy"),
              ElementsAre("X-Riddle: spam; score=0.00; rules=net,buy", "X-Spam-Flag#1: ",
                          "X-Spam-Status#2: ", "X-Spam-Status#1: ", "X-Spam-Score: 23.0",
                          "X-Spam-Level: " + std::string(23, '*'),
                          "X-Spam-Status: Yes, score=23.0 required=5.0 tests=net,buy",
                          "x-spam-flag: Yes, 23.0", "Subject: [SPAM 23.0]"));
  begin_message();
  mta_->header("Subject", " [SPAM -1.5] again");
  EXPECT_EQ(finish("buy").back(), "Subject#1: [SPAM 23.0] again");
}

TEST_F(Smtp, SpamHeadersAgreeWithTheLabel) {
  settings_.parser.spam_headers = true;
  const auto headers_with = [&](const std::string& rules) {
    use(rules);
    begin_message();
    Strings edits = finish("buy");
    edits.erase(edits.begin());
    return edits;
  };
  EXPECT_THAT(headers_with("  - {id: near, when: {body: {has: buy}}, points: 4.96}\n"),
              ElementsAre("X-Spam-Score: 4.9", "X-Spam-Level: ****",
                          "X-Spam-Status: No, score=4.9 required=5.0 tests=near"));
  EXPECT_THAT(headers_with(kSpamRule),
              ElementsAre("X-Spam-Flag: YES", "X-Spam-Score: 5.0", "X-Spam-Level: *****",
                          HasSubstr("Yes, score=5.0")));
  EXPECT_THAT(headers_with(kPointRules + "  - {id: ok, when: {helo: {exists: true}}, then: ham}\n"),
              ElementsAre("X-Spam-Score: 0.0", HasSubstr("No, score=0.0")));
}

TEST_F(Smtp, SpamHeadersAreRemovedOnAcceptAndLeftAloneInADryRun) {
  settings_.parser.spam_headers = true;
  settings_.actions["ham"].action.kind = Action::accept;
  const auto edits_with = [&](const std::string& body) {
    use(kSpamRule);
    begin_message();
    mta_->header("X-Spam-Flag", " YES");
    return finish(body);
  };
  EXPECT_THAT(edits_with("hello"), ElementsAre("X-Spam-Flag#1: "));
  settings_.dry_run = true;
  EXPECT_THAT(edits_with("buy"), ElementsAre(HasSubstr("X-Riddle: spam")));
}

TEST_F(Smtp, MessageKeepsTheRulesThatItBeganWith) {
  use(kSpamRule);
  begin_message();
  use("  - {id: new, when: {body: {has: buy}}, then: news}\n");
  EXPECT_THAT(finish("buy"), ElementsAre(HasSubstr("rules=s")));
  begin_message();
  EXPECT_THAT(finish("buy"), ElementsAre(HasSubstr("rules=new")));
}

TEST_F(Smtp, ForgedVerdictsGoHighestFirstEvenWhenAccepted) {
  settings_.actions["ham"].action.kind = Action::accept;
  use(kSpamRule);
  begin_message();
  for (const char* name : {"X-Riddle", "x-riddle", "X-RIDDLE"}) mta_->header(name, " ham");
  EXPECT_THAT(finish("hello"), ElementsAre("X-Riddle#3: ", "X-Riddle#2: ", "X-Riddle#1: "));
}

TEST_F(Smtp, SubjectIsPrefixedOnceAndStaysReadable) {
  const auto prefixed = [&](const std::string& prefix, const char* subject) {
    settings_.actions["spam"].subject_prefix = prefix;
    use(kSpamRule);
    begin_message();
    if (subject != nullptr) mta_->header("Subject", subject);
    return finish("buy").back();
  };
  EXPECT_EQ(prefixed("[SPAM]", "\n hi\n there"), "Subject#1: [SPAM] hi\n there");
  EXPECT_EQ(prefixed("[SPAM]", "a\rb\n\nBcc: c"), "Subject#1: [SPAM] ab\n Bcc: c");
  EXPECT_EQ(prefixed("[SPAM]", nullptr), "Subject: [SPAM]");
  EXPECT_THAT(prefixed("[SPAM]", " =?utf-8?q?[SPAM]_hi?="), HasSubstr("X-Riddle"));
  EXPECT_EQ(prefixed("é", " =?utf-8?q?hi?="), "Subject#1: =?utf-8?q?=C3=A9=20?= =?utf-8?q?hi?=");
}

TEST_F(Smtp, DryRunOnlyLogsAndTags) {
  settings_.dry_run = true;
  use(kBlockRule);
  EXPECT_EQ(mta_->connect({"h", "192.0.2.1"}).kind, Kind::proceed);
  begin_message();
  EXPECT_THAT(finish("x"), ElementsAre("X-Riddle: spam; score=1.00; rules=block"));
  EXPECT_THAT(log_, ElementsAre(HasSubstr("action=reject dry_run=true")));
}

TEST_F(Smtp, MessagePastALimitGetsOnLimitWithTheLimitNamed) {
  settings_.parser.limits.header_bytes = 100;
  use(kSpamRule);
  begin_message();
  mta_->header("X", std::string(200, 'x'));
  const Response response = mta_->end_of_headers();
  EXPECT_EQ(response.reply.code, "552");
  EXPECT_THAT(response.reply.text, HasSubstr("limit of 100 bytes"));
  EXPECT_EQ(site_.open_messages, 0);
}

TEST_F(Smtp, LimitThatRefusesNothingHidesNothing) {
  settings_.parser.limits = {.mime_depth = 2, .mime_parts = 3, .header_bytes = 100};
  const std::string parts = repeated("--b\n\n\n", 9);
  const std::string nested = "--b\n" + repeated("Content-Type: message/rfc822\n\n", 9);
  const auto edits_for = [&](const std::string& body, const std::string& padding = "") {
    use(kSpamRule + "  - {id: limit, when: {defect: {is: past-limit}}, then: odd}\n");
    begin_message();
    mta_->header("X", padding);
    mta_->header("Content-Type", " multipart/mixed; boundary=b");
    return finish(body);
  };
  for (const bool dry_run : {false, true}) {
    settings_.dry_run = dry_run;
    settings_.on_limit = dry_run ? Action::reject : Action::accept;
    const auto tagged = ElementsAre("X-Riddle: spam; score=1.00; rules=s");
    EXPECT_THAT(edits_for("--b\n\nbuy\n" + parts), tagged);
    EXPECT_THAT(edits_for(parts + "--b\n\nbuy\n"), tagged);
    EXPECT_THAT(edits_for(nested + "\nbuy\n"), tagged);
    EXPECT_THAT(edits_for("--b\n\nbuy\n", repeated("x", 200)), tagged);
    EXPECT_THAT(edits_for(parts), ElementsAre("X-Riddle: odd; score=1.00; rules=limit"));
    EXPECT_THAT(log_.back(), HasSubstr(dry_run ? "action=reject dry_run=true trouble=\"more MIME"
                                               : "action=tag trouble=\"more MIME"));
  }
}

TEST_F(Smtp, QuarantineAtALimitDoesNotSoftenARejection) {
  settings_.parser.limits.header_bytes = 100;
  settings_.on_limit = Action::quarantine;
  settings_.actions["spam"].action.kind = Action::reject;
  use(kSpamRule);
  begin_message();
  mta_->header("X", std::string(200, 'x'));
  EXPECT_EQ(mta_->body("buy it now").kind, Kind::refuse);
}

TEST_F(Smtp, InternalErrorGetsOnError) {
  // The loader refuses this charset, so ICU's failure stands in for a bug.
  settings_.parser.default_charset = "none";
  for (const Action action : {Action::accept, Action::tempfail}) {
    settings_.on_error = action;
    use(kSpamRule);
    begin_message();
    mta_->header("Subject", "\xff");
    EXPECT_EQ(mta_->end_of_message().reply.code, action == Action::accept ? "" : "451");
    EXPECT_THAT(log_.back(), HasSubstr("trouble=\"ICU cannot open"));
  }
}

TEST_F(Smtp, VerdictThatCannotBeCarriedOutGetsOnError) {
  settings_.parser.default_charset = "none";
  settings_.on_error = Action::tempfail;
  settings_.actions["spam"].subject_prefix = "[SPAM]";
  use("  - {id: early, when: {helo: {exists: true}}, then: spam}\n");
  begin_message();
  mta_->header("Subject", "\xff");
  EXPECT_EQ(mta_->end_of_message().reply.code, "451");
}

TEST_F(Smtp, TextFromMailCannotBreakOutOfALogLine) {
  use(kSpamRule);
  mta_->macro("i", "A\nlabel=ham \"x");
  mta_->mail("<\x1b[2J@b>");
  finish("buy");
  EXPECT_THAT(log_,
              ElementsAre(testing::StartsWith(
                  R"(queue_id="A\\nlabel=ham \"x" client=- from="<\\x1b[2J@b>" label=spam)")));
}

}  // namespace
}  // namespace riddle
