// Letters of one script that pass for those of another, as the Cyrillic а does in "Pаypal".
#pragma once

#include <string>
#include <string_view>

namespace riddle {

/// Writes each word that mixes scripts in one of them, if its other letters look like that one's.
/// Words of a single script stay as they are, unless the text around them is disguised Latin.
/// Returns whether any word mixed scripts in this way. `text` is valid UTF-8.
bool replace_look_alikes(std::string& text);

/// `text` with each accented or foreign letter as the ASCII one that it looks like, if there is
/// one.
std::string as_ascii_letters(std::string_view text);

}  // namespace riddle
