// What speaks for a message's label, apart from its score.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learner/corpus/corpus.h"

namespace riddle {

enum class LabelSupport : std::uint8_t {
  none,
  /// No near-copy, and nothing from its list or domain, has another label.
  weak,
  /// It counts for more, so it was sorted with care; or several messages came from its list or
  /// domain and all have its label, as a newsletter's do.
  strong,
};

/// By row of the corpus, judged among `rows`.
std::vector<LabelSupport> label_support_among(const Corpus& corpus, std::span<const Row> rows);

}  // namespace riddle
