// The votes that keep a bare note from being spam for its headers.
#pragma once

#include "learner/core/model.h"
#include "learner/features/disguised_copies.h"

namespace riddle {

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
