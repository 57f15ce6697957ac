// What to answer the MTA at each stage of one connection. There is no I/O in here.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "daemon/decide/response.h"
#include "daemon/decide/site.h"

namespace riddle {

class LiveMessage;

constexpr std::chrono::milliseconds kPauseForJournal{1};

struct Client {
  std::string name;
  /// Empty if the client did not come over the network.
  std::string address;
  std::optional<std::uint32_t> port;
};

/// Calls come one at a time, from any thread, and in any order that an MTA may use.
class Transaction {
 public:
  explicit Transaction(Site& site);
  ~Transaction();

  /// Whether the connection is one too many, and gets only temporary failures.
  bool is_past_limit() const { return rank_ > limits_.connections; }
  /// As they were when the connection opened.
  const ConnectionLimits& limits() const { return limits_; }

  /// `wake` says that a wait may be over. Set it before the first command.
  void on_wake(Wake wake) { wake_ = std::move(wake); }

  /// Comes before the command that it belongs to.
  void macro(std::string_view name, std::string_view value);

  Response connect(const Client& client);
  Response helo(std::string_view name);
  /// The response to this, and to the end of the message, may be to wait.
  Response mail(std::string_view sender);
  /// A refusal is of this recipient only.
  Response recipient(std::string_view path);
  Response data();
  /// Gets no response; a refusal waits for the end of the headers.
  void header(std::string_view name, std::string_view value);
  Response end_of_headers();
  Response body(std::string_view chunk);
  Response end_of_message();
  /// While the response is to wait, call this after `end_of_pause`, or once it is woken.
  Response resume();
  std::chrono::steady_clock::time_point end_of_pause() const;
  /// Whether to pause for `kPauseForJournal` before the next chunk is read.
  bool is_ahead_of_journal() const;
  /// Forgets the message, and remembers the client and its HELO.
  void abort();

  /// For stages at which the MTA does not wait. A refusal goes out with the next response.
  void take_client(const Client& client);
  void take_helo(std::string_view name);
  void take_body(std::string_view chunk);

  /// The front end dropped a header or a chunk. The next response is that of `on_limit`.
  void exceed_packet_limit();

 private:
  LiveMessage& message();
  void open_message(Envelope envelope);
  bool is_from_loopback() const;
  void keep_macros();
  void look_ahead();
  Response judge_connection(Stage stage);
  Response begin(Stage stage);
  Response conclude(Response response);

  Site& site_;
  Wake wake_;
  bool is_at_end_ = false;
  ConnectionLimits limits_;
  /// How many connections there were, with this one.
  std::size_t rank_;
  Envelope connection_;
  bool submitted_locally_ = false;
  /// Macros wait here for their command, since MAIL may come without an ABORT before it.
  std::map<std::string, std::string> new_macros_;
  /// Those that came with connect and HELO.
  std::map<std::string, std::string> lasting_macros_;
  std::unique_ptr<LiveMessage> message_;
};

}  // namespace riddle
