// The files of another filter. They are bytes in no stated charset.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rules/import/imported.h"

namespace riddle {

/// Without a byte-order mark and without line ends. Adds the file to `imported`. Throws Error.
std::vector<std::string> read_source_lines(const std::string& path, Imported& imported);

/// For people to read: as it is if it is UTF-8, and else taken as Latin-1.
std::string as_text(std::string_view bytes);

/// Removes the first word of `text`, with the white space around it.
std::string_view take_first_word(std::string_view& text);

}  // namespace riddle
