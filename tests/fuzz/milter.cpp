#include <algorithm>

#include "base/strings.h"
#include "daemon/milter/milter_session.h"
#include "daemon/observe/log_line.h"
#include "rules/file/rule_loader.h"
#include "tests/fuzz/fuzz.h"

namespace riddle {
namespace {

constexpr const char* kRules = R"(version: 1
rules:
  - {id: a, when: {helo: {is: a}}, then: spam, action: discard}
  - {id: b, when: {rcpt: {contains: b}}, then: spam, action: reject}
  - {id: c, when: {macro.j: {is: c}}, then: spam, action: quarantine}
  - {id: d, when: {subject: {has: d}}, then: spam, action: redirect, redirect_to: d@d.example}
  - {id: e, when: {body: {has: e}}, then: spam}
  - {id: f, when: {client.ip: {in: 10.0.0.0/8}}, then: spam, shadow: true}
  - {id: g, when: {body: {matches: 'g+', at_least: 2}}, points: 6}
)";

Site& site() {
  static Site one;
  if (one.config.get()) return one;
  Settings settings{.rules = {"r"},
                    .recipient_delimiter = "+",
                    .parser = {.spam_headers = true},
                    .limits = {.packet_bytes = 1000}};
  const Condition is_strict{.field = {FieldKind::rcpt}, .op = Operator::contains, .typed = {"s"}};
  settings.policies = {{.name = "strict",
                        .when = {.children = {expression_of(is_strict)}},
                        .thresholds = Thresholds{.reject = 6}}};
  SenderLists lists;
  lists.add("a", {"a.allow", true, {{"a", 1}}});
  lists.add("a@a", {"a@a.block", false, {{"*@b", 1}}});
  settings.actions["spam"] = {.subject_prefix = "[é {points}]", .headers = {{"X-Flag", "YES"}}};
  one.config.set(std::make_shared<LoadedConfig>(settings, std::vector{parse_rules(kRules, "r")},
                                                nullptr, lists));
  one.report = [](const Outcome& outcome) {
    for (const LogFormat format : {LogFormat::text, LogFormat::json}) {
      const std::string line = to_log_line(outcome, format);
      require(printable(line) == line, "a log line is one line of text");
    }
  };
  return one;
}

// Nothing if the connection was closed for a fault.
std::optional<std::string> answers(std::string_view input, bool whole) {
  MilterSession session(site());
  std::string output;
  bool open = true;
  const auto feed = [&](std::string_view piece) { open = open && session.feed(piece, output); };
  try {
    whole ? feed(input) : in_pieces(input, feed);
  } catch (const ProtocolError&) {
    return std::nullopt;
  }
  return output;
}

void check_header(Packet packet) {
  if (packet.command == SMFIR_CHGHEADER) packet.payload.take_number();
  require(std::ranges::all_of(packet.payload.take_string(), is_graphic), "a header has a name");
  const std::string_view value = packet.payload.take_string();
  const std::vector<std::string_view> lines = split(value, '\n');
  for (std::size_t i = 1; i < lines.size(); ++i) {
    require(!trim(lines[i]).empty() && is_blank(lines[i].front()), "a header stays one header");
  }
  require(!contains(value, "\r"), "a header has no CR");
}

}  // namespace

void fuzz(std::string_view input) {
  const std::optional<std::string> output = answers(input, true);
  require(output == answers(input, false), "the answers do not depend on the chunks");
  require(site().open_messages == 0 && site().connections == 0, "nothing stays open");
  if (!output) return;
  PacketReader reader(SIZE_MAX);
  for (std::string_view rest = *output; !rest.empty();) {
    const std::optional<Packet> packet = reader.next(rest);
    require(packet.has_value(), "the answers are whole packets");
    if (packet->command == SMFIR_ADDHEADER || packet->command == SMFIR_CHGHEADER) {
      check_header(*packet);
    }
  }
}

}  // namespace riddle
