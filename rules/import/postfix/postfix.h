// Imports Postfix's header_checks, mime_header_checks and body_checks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "rules/import/imported.h"

namespace riddle {

enum class PostfixChecks : std::uint8_t { header, mime_header, body };
constexpr auto kPostfixChecksNames =
    std::to_array<std::string_view>({"header_checks", "mime_header_checks", "body_checks"});

/// A table is a path, with `pcre:` or `regexp:` before it or not. It has `usual` checks, unless its
/// file is named after others. Throws Error if a file cannot be read.
Imported import_postfix(std::span<const std::string> tables, PostfixChecks usual);

}  // namespace riddle
