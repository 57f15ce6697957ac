// What the learner keeps of one message. It sees the fields and words that a Scan would see.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "learner/corpus/dns_evidence.h"
#include "learner/corpus/leaks.h"
#include "learner/corpus/site_identity.h"
#include "mail/field.h"
#include "mail/options.h"

namespace riddle {

/// How a term is tested: with `has`, `contains`, `is`, `is` as one of a field's categories, or
/// `exists`. A subject tag is never tested; it is only counted, to find tags that leak the label.
/// A bare note has conditions of its own.
enum class TermKind : std::uint8_t {
  word,
  phrase,
  sign,
  value,
  category,
  presence,
  subject_tag,
  bare_note
};

struct Extract {
  struct Term {
    /// Of the field, the kind and the text.
    std::uint64_t hash;
    std::uint32_t field;
    std::uint32_t offset;
    std::uint16_t length;
    TermKind kind;
  };
  static constexpr std::uint32_t kBreak = UINT32_MAX;

  std::string_view text_of(const Term& term) const {
    return std::string_view(text).substr(term.offset, term.length);
  }

  std::vector<Field> fields;
  std::string text;
  /// Each once.
  std::vector<Term> terms;
  /// The words of the subject and the body in order, as indexes into `terms`.
  std::vector<std::uint32_t> sequence;
  /// In the order of `learned_numbers`.
  std::vector<double> numbers;

  /// Equal for two copies of a message, whatever was added to them on the way.
  std::uint64_t identity = 0;
  /// Messages with nearly the same words very likely share one of these. Zero for a short text.
  std::array<std::uint64_t, 2> minhash_bands{};
  /// The mailing list that it came through, or else the sender's domain.
  std::uint64_t origin = 0;
  bool is_bare_note = false;
  ResultsPresent results;
  DeliveryPath delivery_path;
};

const std::vector<FieldKind>& learned_numbers();

/// Throws LimitExceeded.
Extract extract(std::string_view message, const ParserOptions& options,
                const Exclusions& exclusions);

}  // namespace riddle
