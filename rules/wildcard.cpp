#include "rules/wildcard.h"

#include <cstddef>

#include "base/strings.h"

namespace riddle {
namespace {

// Only the last star ever needs to take more.
bool fits_part(std::string_view pattern, std::string_view text) {
  constexpr std::size_t kNoStar = std::string_view::npos;
  std::size_t after_star = kNoStar;
  std::size_t end_of_star = 0;
  std::size_t in_pattern = 0;
  for (std::size_t at = 0; at < text.size();) {
    const bool has_more = in_pattern < pattern.size();
    if (has_more && pattern[in_pattern] == '*') {
      after_star = ++in_pattern;
      end_of_star = at;
    } else if (has_more && pattern[in_pattern] == '?') {
      ++in_pattern;
      next_character(text, at);
    } else if (has_more && pattern[in_pattern] == text[at]) {
      ++in_pattern;
      ++at;
    } else if (after_star == kNoStar) {
      return false;
    } else {
      in_pattern = after_star;
      next_character(text, end_of_star);
      at = end_of_star;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

}  // namespace

bool fits_wildcards(std::string_view pattern, std::string_view address) {
  const std::size_t in_pattern = pattern.rfind('@');
  if (in_pattern == std::string_view::npos) return fits_part(pattern, address);
  const std::size_t in_address = address.rfind('@');
  return in_address != std::string_view::npos &&
         fits_part(pattern.substr(0, in_pattern), address.substr(0, in_address)) &&
         fits_part(pattern.substr(in_pattern + 1), address.substr(in_address + 1));
}

std::string_view domain_around(std::string_view pattern) {
  if (!contains(pattern, "@")) return {};
  const std::size_t mark = pattern.find_last_of("@*?");
  const std::size_t before = pattern[mark] == '@' ? mark : pattern.find('.', mark);
  return before == std::string_view::npos ? "" : pattern.substr(before + 1);
}

}  // namespace riddle
