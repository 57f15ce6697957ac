// Questions to DNS, and their answers, as plain values.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/network.h"

namespace riddle {

enum class RecordType : std::uint8_t { a = 1, ptr = 12, mx = 15, txt = 16, aaaa = 28 };

struct Question {
  /// In lower case, with no final dot.
  std::string name;
  RecordType type = RecordType::a;

  auto operator<=>(const Question&) const = default;
};

struct Answer {
  /// Each an address, a host name, or the joined strings of a TXT record. None if the name or the
  /// record does not exist.
  std::vector<std::string> records;
  /// Why nothing is known; empty if the server answered.
  std::string failure;
  std::chrono::seconds time_to_live{};

  bool failed() const { return !failure.empty(); }
};

constexpr const char* kNoAnswerInTime = "no answer in time";

/// Gives the answer, or null until that has come. It never waits.
using Ask = std::function<const Answer*(const Question&)>;

/// Whether a query can carry the name.
bool can_be_asked(std::string_view name);

/// Reads a server's reply. The answer section has any aliases already followed.
Answer read_reply(std::string_view packet, RecordType type);

/// `1.2.0.192` for 192.0.2.1, and the 32 nibbles of an IPv6 address likewise.
std::string reversed_labels(const Network& address);

}  // namespace riddle
