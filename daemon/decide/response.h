// What a Transaction wants said to the MTA.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rules/action.h"

namespace riddle {

/// A change to the message, which an MTA takes only at its end.
struct Edit {
  enum class Kind : std::uint8_t {
    add_header,
    prepend_header,
    change_header,
    remove_header,
    add_recipient,
    remove_recipient,
    quarantine,
  };

  Kind kind;
  /// The header's name; empty for the other kinds.
  std::string name;
  /// The header's value without its leading space, the recipient, or the reason.
  std::string value;
  /// Which header of that name, from 1.
  std::uint32_t index = 0;

  bool operator==(const Edit&) const = default;
};

struct Response {
  /// With `wait`, nothing is said yet, and `Transaction::resume` gives the response.
  enum class Kind : std::uint8_t { proceed, skip_body, refuse, discard, wait };

  Kind kind = Kind::proceed;
  /// For `refuse`; its class tells a rejection from a temporary failure.
  Reply reply;
  std::vector<Edit> edits;
};

}  // namespace riddle
