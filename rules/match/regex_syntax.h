// The items that a Perl regex is written in, for those who rewrite one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riddle {

/// Cuts a regex into escapes, whole classes, `\Q…\E` runs, counted repeats and single bytes.
std::vector<std::string_view> regex_items(std::string_view regex);
/// Empty if the regex is.
std::string_view first_item_of(std::string_view regex);

/// The numbers of `{2,5}`. One that is left out is 0 before the comma, and `kNoMost` after it.
struct Repeats {
  static constexpr unsigned kNoMost = ~0U;

  unsigned least = 0;
  unsigned most = kNoMost;
};
std::optional<Repeats> repeats_in(std::string_view item);
bool is_repeat(std::string_view item);

/// A regex that matches just `text`.
std::string escape_regex(std::string_view text);

}  // namespace riddle
