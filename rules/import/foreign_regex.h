// A regex from another filter, as the plainest condition on a byte field that means the same.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace riddle {

struct ForeignRegex {
  /// In PCRE2's syntax. Any bytes.
  std::string body;
  /// Those that are on, as in `(?is)`.
  std::string flags;

  bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  /// With the flags before it.
  std::string text() const { return flags.empty() ? body : "(?" + flags + ")" + body; }
};

/// With an escape for each control character, and each byte that is no part of UTF-8.
std::string with_escaped_bytes(std::string_view regex);

/// Its alternatives at the top level.
std::vector<std::string_view> branches_of(std::string_view regex);

/// The text that `regex` starts with, as far as it is plain. What follows that is left in `regex`.
std::string take_plain_text(std::string_view& regex);

/// One that `is_counted` stays a regex. Throws Error if a rule cannot have it.
Condition condition_of(const Field& field, ForeignRegex regex, bool is_counted = false);

}  // namespace riddle
