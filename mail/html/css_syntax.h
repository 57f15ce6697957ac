// The strings, brackets and comments of CSS, inside which its punctuation means nothing.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace riddle {

/// The place of the first `stop` outside strings and brackets, or the size. `text` has no comments.
std::size_t find_in_css(std::string_view text, char stop);

/// With a space in place of each comment.
std::string without_css_comments(std::string_view text);

}  // namespace riddle
