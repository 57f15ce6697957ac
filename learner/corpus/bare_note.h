// What counts as a bare note, such as "Thursday is fine."
#pragma once

#include <string_view>
#include <vector>

#include "rules/rule.h"

namespace riddle {

/// Takes in a message's fields, and tells what the conditions of `bare_note_conditions` would.
class BareNoteTest {
 public:
  void value(FieldKind kind, std::string_view text);
  void number(FieldKind kind, double value);
  bool holds() const { return holds_; }

 private:
  bool holds_ = true;
};

/// A few words in a well-formed message, with no link, picture or attachment.
std::vector<Expression> bare_note_conditions();

}  // namespace riddle
