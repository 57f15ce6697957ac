// What the daemon added to a message that has since been delivered.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "mail/options.h"

namespace riddle {

/// The header that carries the verdict.
constexpr std::string_view kVerdictHeader = "X-Riddle";

/// The header with the names of the DNS lists that hit, and its value if none did.
constexpr std::string_view kListedHeader = "X-Riddle-Listed";
constexpr std::string_view kNotListed = "-";

/// Those that `spam_headers` adds.
constexpr auto kSpamHeaders = std::to_array<std::string_view>(
    {"X-Spam-Flag", "X-Spam-Score", "X-Spam-Level", "X-Spam-Status"});
bool is_spam_header(std::string_view name);

/// To one decimal, as in `-1.5`.
std::string format_points(double points);
/// In a subject prefix or an added header, this stands for the points.
constexpr std::string_view kPointsPlaceholder = "{points}";
std::string with_points(std::string_view pattern, double points);
/// The length of `prefix`, with any points filled in, at the start of `text`; 0 if it is not there.
std::size_t length_of_prefix(std::string_view text, std::string_view prefix);

/// The label in the verdict's header; empty if there is none.
std::string tagged_label(std::string_view message);

/// Whether a header poses as the daemon's own results of DNS. `value` may be folded.
bool claims_own_results(std::string_view name, std::string_view value,
                        const ParserOptions& options);
std::string without_own_results(std::string_view message, const ParserOptions& options);

/// The message without that label's subject prefix and headers; nothing if it has none.
std::optional<std::string> without_own_tags(std::string_view message, const ParserOptions& options);

}  // namespace riddle
