// The ways of writing a word so that a reader knows it and a filter does not.
#pragma once

#include <string>
#include <string_view>

#include "mail/text/look_alikes.h"
#include "mail/text/spaced_letters.h"

namespace riddle {

/// The values of the `disguise` field.
constexpr std::string_view kMixedScripts = "mixed-scripts";
constexpr std::string_view kSpacedLetters = "spaced-letters";

/// Those that were found in a message.
struct Disguises {
  bool mixed_scripts = false;
  bool spaced_letters = false;

  /// Writes the words of `text` plainly, and notes how they were disguised.
  void remove_from(std::string& text) {
    spaced_letters |= join_spaced_letters(text);
    mixed_scripts |= replace_look_alikes(text);
  }
};

}  // namespace riddle
