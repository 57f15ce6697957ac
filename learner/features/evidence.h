// What each kind of term is worth to a vote, and which kinds a spammer can add for free.
#pragma once

#include <cstdint>

#include "learner/corpus/extraction.h"

namespace riddle {

/// The side of a message that a term comes from.
enum class Aspect : std::uint8_t {
  body,
  subject,
  links,
  markup,
  mime,
  sender,
  relays,
  other_headers,
  /// What DNS says, which a spammer cannot borrow.
  checks
};

constexpr bool is_text(Aspect aspect) {
  return aspect == Aspect::body || aspect == Aspect::subject;
}

Aspect aspect_of(const Field& field);

/// Scales the prior on the term's vote.
double prior_weight_of(Aspect aspect, TermKind kind);

/// False for what the reader does not see and any sender can write: reply, list and mailer headers,
/// tags, hidden text and links, and the MIME structure. Punctuation would persuade nobody, and
/// anybody can fail a check.
bool may_speak_for_ham(FieldKind field, Aspect aspect, TermKind kind);

}  // namespace riddle
