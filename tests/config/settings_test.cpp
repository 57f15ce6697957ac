#include "base/strings.h"
#include "config/site/disposition.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

TEST(SocketAddress, IsReadAsPostfixAndSendmailWriteIt) {
  EXPECT_EQ(to_string(parse_socket_address("inet:localhost:25")), "inet:localhost:25");
  EXPECT_EQ(to_string(parse_socket_address("inet6:25@::1")), "inet:[::1]:25");
  EXPECT_EQ(to_string(parse_socket_address("inet:[::1]:25")), "inet:[::1]:25");
  EXPECT_EQ(to_string(parse_socket_address("inet:25")), "inet:127.0.0.1:25");
  EXPECT_EQ(to_string(parse_socket_address("local:/run/a")), "unix:/run/a");
  EXPECT_THAT(error_of([] { parse_socket_address("inet:host:70000"); }),
              HasSubstr("not a socket address"));
}

TEST(Settings, PathsAreRelativeToTheFile) {
  const TempFolder folder;
  const Settings settings =
      load_settings(folder.write("s", "version: 1\nrules: [a, /b]\nlisten: unix:sock"));
  EXPECT_THAT(settings.rules, ElementsAre(folder.path("a"), "/b"));
  EXPECT_EQ(settings.process.listen.path, folder.path("sock"));
}

TEST(Settings, SectionWithAllItsLinesCommentedOutIsEmpty) {
  const TempFolder folder;
  EXPECT_THAT(
      load_settings(folder.write("s", "version: 1\nrules: a\nactions:\n  # spam: x\nlimits:\n"))
          .actions,
      IsEmpty());
}

TEST(Settings, SocketModeIsOctalHoweverItIsTyped) {
  const TempFolder folder;
  const auto mode = [&](const std::string& socket) {
    return load_settings(folder.write("s", "version: 1\nrules: a\nsocket: " + socket))
        .process.socket.mode;
  };
  for (const char* socket :
       {"{mode: 660}", "{mode: 0660}", "{mode: '0660'}", "{mode: 0o660}", "{group: mail}"}) {
    EXPECT_EQ(mode(socket), 0660) << socket;
  }
  for (const char* socket : {"{mode: rw}", "{mode: 668}", "{mode: 6}", "{mode: 4755}"}) {
    EXPECT_THAT(error_of([&] { mode(socket); }), HasSubstr("is not a mode")) << socket;
  }
}

TEST(Settings, FaultsAreNamedWithTheirLine) {
  const TempFolder folder;
  const std::string faults = error_of([&] {
    load_settings(folder.write("s", R"(version: 1
rules: [a]
lisen: x
on_error: reject
default_charset: klingon
actions: {spam: {action: rejct, subject_prefix: "a\nb", headers: {X-Riddle: x}}}
)"));
  });
  for (const char* fault : {"s:3:1: unknown key", "s:4:11: unknown on_error",
                            "s:5:18: unknown charset", "did you mean \"reject\"?",
                            "subject_prefix must be one line", "cannot be an added header"}) {
    EXPECT_THAT(faults, HasSubstr(fault));
  }
}

TEST(Settings, OnlyWhatShapesTheProcessNeedsARestart) {
  const TempFolder folder;
  const auto changes = [&](const std::string& lines) {
    return join(
        changes_needing_restart(load_settings(folder.write("s", "version: 1\nrules: a\n")),
                                load_settings(folder.write("s", "version: 1\nrules: b\n" + lines))),
        " ");
  };
  EXPECT_EQ(changes("dry_run: true\nlimits: {connections: 5}\nlisten: 8895"), "");
  EXPECT_EQ(changes("listen: 25\nsocket: {mode: 600}\nengine: libmilter\nhttp: 80\nlog: {format: "
                    "json}\nthreads: 3"),
            "listen socket engine http log threads");
  EXPECT_EQ(changes("user: jo"), "socket user");
}

TEST(Disposition, IsTheRulesElseTheLabelsElseTag) {
  const Matcher matcher({rules_from(R"(rules:
  - {id: a, when: {body: {has: a}}, then: spam, action: tempfail}
  - {id: b, when: {body: {has: b}}, then: spam, reply: Not here}
  - {id: c, when: {body: {has: c}}, then: spam})")});
  const Policy policy{.actions = {{"spam", {{Action::reject, "554 5.7.0 Spam"}}}}};
  const auto outcome = [&](const char* body) {
    const auto [action, reply, target, label] =
        disposition_of(verdict_on(matcher, with_body(body)), policy);
    return fmt::format("{} {} {} {}", to_string(action), reply.code, reply.enhanced_code,
                       reply.text);
  };
  EXPECT_EQ(outcome("a"), "tempfail 451 4.7.1 Try again later");
  EXPECT_EQ(outcome("b"), "reject 550 5.7.1 Not here");
  EXPECT_EQ(outcome("c"), "reject 554 5.7.0 Spam");
  EXPECT_EQ(outcome("d"), "tag   ");
}

}  // namespace
}  // namespace riddle
