// The parts of a message that a reader would save and not read, for a list or a download.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mail/options.h"

namespace riddle {

struct Attachment {
  /// Empty if it has none. It is not printable yet.
  std::string name;
  std::string type;
  std::size_t size = 0;
  /// Decoded, and only for the one that was asked for.
  std::string content;
};

/// `message` has LF line ends. `wanted` is a place in the result. It reads on past any limit.
std::vector<Attachment> find_attachments(std::string_view message, const ParserOptions& options,
                                         std::optional<std::size_t> wanted = std::nullopt);

}  // namespace riddle
