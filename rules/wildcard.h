// Addresses with the wildcards `*` and `?`.
#pragma once

#include <string_view>

namespace riddle {

inline bool has_wildcard(std::string_view text) {
  return text.find_first_of("*?") != std::string_view::npos;
}

/// `*` stands for any characters and `?` for one, on their own side of the pattern's last `@`.
bool fits_wildcards(std::string_view pattern, std::string_view address);

/// The longest domain that holds every address that fits; empty if there is none.
std::string_view domain_around(std::string_view pattern);

}  // namespace riddle
