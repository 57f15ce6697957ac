#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "daemon/milter/timed_load.h"

namespace riddle {
namespace {

constexpr auto kEditNames = std::to_array<std::string_view>(
    {"add header", "prepend header", "change header", "remove header", "add recipient",
     "remove recipient", "quarantine"});

std::string result_text(const std::string& source, const SendResult& result) {
  std::string text = fmt::format("{}: {}", printable(source), to_string(result.answer));
  if (result.stage != Stage::end) text += fmt::format(" at {}", to_string(result.stage));
  text += result.reply.empty() ? "\n" : ": " + printable(result.reply) + "\n";
  for (const auto& [recipient, reply] : result.refused_recipients) {
    text += fmt::format("  refused {}: {}\n", printable(recipient), printable(reply));
  }
  for (const Edit& edit : result.edits) {
    const std::string_view gap = edit.name.empty() || edit.value.empty() ? "" : ": ";
    text += fmt::format("  {} {}{}{}\n", kEditNames[static_cast<std::size_t>(edit.kind)],
                        printable(edit.name), gap, printable(edit.value));
  }
  return result.body_replaced ? text + "  replace body\n" : text;
}

Json result_json(const std::string& source, const SendResult& result) {
  Json json = {{"source", source},
               {"answer", to_string(result.answer)},
               {"stage", to_string(result.stage)},
               {"reply", result.reply},
               {"refused", Json::object()},
               {"changes", Json::array()}};
  for (const auto& [recipient, reply] : result.refused_recipients)
    json["refused"][recipient] = reply;
  for (const Edit& edit : result.edits) {
    json["changes"].push_back({{"change", kEditNames[static_cast<std::size_t>(edit.kind)]},
                               {"name", edit.name},
                               {"value", edit.value},
                               {"index", edit.index}});
  }
  return json;
}

class Send : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.add(
        {"-m,--milter,--to,--listen", "SOCKET", "Where the milter listens (inet:127.0.0.1:8895)"},
        false, [this](const std::string& text) { address_ = parse_socket_address(text); });
    arguments.text({"-c,--config", "FILE", "Take the socket from these settings"}, config_);
    mail_.declare_paths(arguments);
    arguments.count({"--timeout", "SECONDS", "How long to wait for an answer (30)"}, 1, 3600,
                    timeout_);
    arguments.flag("--json", "Print JSON", json_);
    declare_envelope(arguments, envelope_);
    arguments.heading("Timed load");
    arguments.count({"--count", "N", "Send this many messages, going round the mail"}, 1,
                    1'000'000'000, count_);
    arguments.count({"--seconds", "N", "Send for this long at most"}, 1, 86'400, seconds_);
    arguments.count({"--connections", "N", "Send on this many connections at once (1)"}, 1, 1000,
                    connections_);
    arguments.examples(
        "  riddle send --milter inet:127.0.0.1:8895 message.eml\n"
        "  riddle send --config riddle.yaml --seconds 10 --connections 8 ~/Maildir\n\n"
        "Nothing is delivered. The exit code is 0 whatever the milter decides.");
  }

  int run() override {
    if (connections_ > 1 && count_ == 0 && seconds_ == 0)
      throw UsageError("--connections needs --count or --seconds");
    if (!address_)
      address_ = config_.empty() ? SocketAddress{} : load_settings(config_).process.listen;
    const MilterTarget target{*address_, with_example_values(envelope_),
                              std::chrono::seconds(timeout_)};
    return count_ == 0 && seconds_ == 0 ? send_each(target) : send_load(target);
  }

 private:
  int send_each(const MilterTarget& target) const {
    const std::vector<Mailbox> mailboxes = mail_.mailboxes();
    MilterClient client(target);
    std::size_t sent = 0;
    return tell_of_skipped(
        read_mailboxes(mailboxes, 1, [&](const StoredMessage& message) -> Delivery {
          const SendResult result = client.send(message.bytes, fmt::format("SEND{}", ++sent));
          print(json_ ? json_line(result_json(message.source, result))
                      : result_text(message.source, result));
          return nullptr;
        }));
  }

  int send_load(const MilterTarget& target) const {
    std::vector<std::string> messages;
    const int status =
        tell_of_skipped(read_mailboxes(mail_.mailboxes(), 1, [&](const StoredMessage& message) {
          messages.push_back(message.bytes);
          return Delivery();
        }));
    const LoadResult result =
        run_load(target, messages,
                 {count_ == 0 ? SIZE_MAX : count_,
                  std::chrono::seconds(seconds_ == 0 ? 86'400 : seconds_), connections_});
    Json answers = Json::object();
    std::string text = fmt::format(
        "{} in {:.2f} s: {:.0f} a second; latency p50 {:.3f} ms, p99 {:.3f} ms, max {:.3f} ms\n",
        count_of(result.messages, "message"), result.seconds,
        static_cast<double>(result.messages) / result.seconds, result.p50_ms, result.p99_ms,
        result.max_ms);
    for (const auto& [answer, count] : result.answers) {
      answers[std::string(to_string(answer))] = count;
      text += fmt::format("  {}: {}\n", to_string(answer), count);
    }
    print(json_ ? json_line({{"messages", result.messages},
                             {"seconds", result.seconds},
                             {"p50_ms", result.p50_ms},
                             {"p99_ms", result.p99_ms},
                             {"max_ms", result.max_ms},
                             {"answers", answers}})
                : text);
    return status;
  }

  std::optional<SocketAddress> address_;
  std::string config_;
  MailOptions mail_;
  Envelope envelope_;
  std::size_t timeout_ = 30;
  std::size_t count_ = 0;
  std::size_t seconds_ = 0;
  std::size_t connections_ = 1;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_send() { return std::make_unique<Send>(); }

}  // namespace riddle
