// Words that are written a letter at a time, as in "F R E E" or "p.i.l.l.s".
#pragma once

#include <string>

namespace riddle {

/// Joins each run of four or more single letters that have the same few spaces or signs between
/// them. Returns whether there was one. `text` is valid UTF-8.
bool join_spaced_letters(std::string& text);

}  // namespace riddle
