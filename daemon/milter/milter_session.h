// The filter's side of the milter protocol: bytes in, bytes out, and a Transaction between them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "daemon/decide/transaction.h"
#include "daemon/milter/milter_wire.h"

namespace riddle {

class MilterSession {
 public:
  explicit MilterSession(Site& site);

  Transaction& transaction() { return transaction_; }

  /// Appends to `out` all that `bytes` call for, so that it can go in one write. Returns false
  /// once the MTA has said goodbye. Throws ProtocolError.
  bool feed(std::string_view bytes, std::string& out);
  /// Whether DNS has yet to answer, or the journal to take a held message or to catch up with a
  /// copy. Then read nothing, and feed no bytes once the transaction's pause is over.
  bool must_pause() const { return owes_answer_ || transaction_.is_ahead_of_journal(); }

 private:
  void negotiate(Payload offer, std::string& out);
  void handle(Packet& packet, std::string& out);
  /// False if the MTA waits for an answer to the command.
  bool take_unanswered(char command, Payload payload);
  Response respond_to(char command, Payload payload);
  void write(const Response& response, std::string& out);
  void write(const Edit& edit, std::string& out) const;

  Site& site_;
  Transaction transaction_;
  PacketReader reader_;
  bool negotiated_ = false;
  bool owes_answer_ = false;
  /// What came after a command whose answer is owed.
  std::string unread_;
  std::uint32_t actions_ = 0;
  std::uint32_t steps_ = 0;
};

}  // namespace riddle
