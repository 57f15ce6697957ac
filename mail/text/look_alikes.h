// Letters of one script that pass for those of another, as the Cyrillic а does in "Pаypal".
#pragma once

#include <string>

namespace riddle {

/// Writes each word that mixes scripts in one of them, if its other letters look like that one's.
/// Words of a single script stay as they are, unless the text around them is disguised Latin.
/// Returns whether any word mixed scripts in this way. `text` is valid UTF-8.
bool replace_look_alikes(std::string& text);

}  // namespace riddle
