// Data augmentation: copies of training mail, changed in the ways that cost a sender nothing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "learner/features/evidence.h"
#include "learner/features/feature_table.h"

namespace riddle {

/// The rows of the training mail, in the order of their identities, and the aspect of each flag.
struct TrainingMail {
  std::vector<Aspect> aspects;
  std::vector<Row> ham;
  std::vector<Row> spam;
};

struct DisguisedCopy {
  Row original;
  /// As a share of the original's.
  double weight;
  Flags flags;
};

/// Each spam padded with the words of a ham, and cut down to its links; and some of the ham in a
/// spam's markup, or as its MIME structure alone. A few of the padded ones also pose as that ham,
/// by its sender, relays and links, and a few get the flag `mixed_scripts`, which old mail may
/// never show.
std::vector<DisguisedCopy> disguised_copies(const Corpus& corpus, const TrainingMail& mail,
                                            std::span<const Flags> flags,
                                            std::optional<AttributeId> mixed_scripts,
                                            std::uint64_t seed);

}  // namespace riddle
