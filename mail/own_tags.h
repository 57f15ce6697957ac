// What the daemon added to a message that has since been delivered.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mail/options.h"

namespace riddle {

/// The header that carries the verdict.
constexpr std::string_view kVerdictHeader = "X-Riddle";

/// The label in that header; empty if there is none.
std::string tagged_label(std::string_view message);

/// The message without that label's subject prefix and headers; nothing if it has none.
std::optional<std::string> without_own_tags(std::string_view message, const ParserOptions& options);

}  // namespace riddle
