// The rules that keep a bare note, such as "Thursday is fine.", from being spam for its headers.
#pragma once

#include <cstddef>

#include "learner/core/model.h"
#include "learner/features/disguised_copies.h"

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

struct BareNoteWeights {
  double of_any = 0;
  double more_of_html = 0;
};

/// The votes for ham that cancel what such a note may get for spam: for the sender, headers and
/// markup that most spam has, or else for a few everyday words. `html` is the flag of mail with an
/// HTML part, and need not be among those of `data`.
BareNoteWeights bare_note_weights(const Model& vote, const Dataset& data, const TrainingMail& mail,
                                  AttributeId html);

}  // namespace riddle
