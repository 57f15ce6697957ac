// Pieces of HTML. Whatever comes from mail or from a file must go through `escaped`.
#pragma once

#include <string>
#include <string_view>

namespace riddle {

/// One printable line that is safe in an element and in a quoted attribute.
std::string escaped(std::string_view text);

/// `content` is HTML already.
std::string element(std::string_view tag, std::string_view content, std::string_view classes = "");
std::string section(std::string_view id, std::string_view title, std::string_view content);

/// The class that gives a label its colour.
std::string_view colour_of(std::string_view label);

}  // namespace riddle
