// The MTA's side of the milter protocol, for trying out and loading any milter.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/socket_address.h"
#include "base/net/sockets.h"
#include "daemon/decide/response.h"
#include "daemon/milter/milter_wire.h"
#include "mail/fields/envelope.h"

namespace riddle {

struct SendResult {
  /// accept, reject, tempfail or discard.
  Action answer = Action::accept;
  std::string reply;
  /// The stage at which the answer came.
  Stage stage = Stage::end;
  std::vector<Edit> edits;
  /// Each with its reply.
  std::vector<std::pair<std::string, std::string>> refused_recipients;
  bool body_replaced = false;
};

struct MilterTarget {
  SocketAddress address;
  /// What it leaves unset is sent as empty. It must have a recipient.
  Envelope envelope;
  std::chrono::seconds timeout;
};

/// With a made-up client, sender and recipient in place of those that are unset.
Envelope with_example_values(Envelope envelope);

/// One blocking connection. Failures throw Error.
class MilterClient {
 public:
  explicit MilterClient(const MilterTarget& target);
  MilterClient(const MilterClient&) = delete;
  MilterClient& operator=(const MilterClient&) = delete;
  ~MilterClient();

  SendResult send(std::string_view message, const std::string& queue_id);

 private:
  struct Step {
    char command;
    /// The flags with which a milter turns down the step, or its reply.
    std::uint32_t unwanted;
    std::uint32_t unanswered;
    Stage stage;
  };

  void negotiate();
  bool greet(SendResult& result);
  bool send_envelope(const std::string& queue_id, SendResult& result);
  bool send_content(std::string_view message, SendResult& result);
  /// False if the milter has given its last word on the message.
  bool ask(const Step& step, std::string_view payload, SendResult& result);
  bool take_answer(Packet packet, SendResult& result);
  Packet receive();

  std::string name_;
  Descriptor socket_;
  Envelope envelope_;
  std::uint32_t steps_ = 0;
  bool greeted_ = false;
  /// The answer to connect or HELO, if it holds for the whole connection.
  std::optional<SendResult> standing_answer_;
  bool skip_ = false;

  std::string output_;
  std::string input_ = std::string(1 << 14, '\0');
  std::string_view unread_;
  PacketReader reader_{1 << 24};
};

}  // namespace riddle
