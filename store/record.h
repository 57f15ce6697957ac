// Stored facts: a JSON object with the version of its format.
#pragma once

#include <sys/types.h>

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "base/error.h"

namespace riddle {

/// Learned rules and reports quote users' mail, so others may not read them.
constexpr mode_t kPrivateFileMode = 0640;

using Record = nlohmann::ordered_json;

/// It is damaged, or has a format of a later release.
class UnreadableRecord : public Error {
 public:
  using Error::Error;
};

class DamagedRecord : public UnreadableRecord {
 public:
  using UnreadableRecord::UnreadableRecord;
};

std::string encode_record(const Record& record);

/// Calls `read` with the record. `name` is what errors call it, also those that a missing or
/// mistyped key causes in `read`. Throws UnreadableRecord.
void decode_record(std::string_view text, std::string_view name,
                   const std::function<void(const Record&)>& read);

}  // namespace riddle
