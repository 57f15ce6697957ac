// From clues, and the ham that has them, to the conditions of a rule for a wave.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "learner/suggest/clues.h"

namespace riddle {

struct HamWithClues {
  std::size_t messages = 0;
  /// For each clue, the numbers of the messages that have it.
  std::vector<std::vector<std::uint32_t>> with_clue;
};

/// Each part is one clue, or several that must all hold. No known ham has any part.
struct WaveRule {
  std::vector<std::vector<Condition>> parts;
  std::size_t needed = 0;
  SampleSet samples = 0;
};

/// For as many of the samples as it can; nothing if no two of them are one wave that ham is unlike.
///
/// The specific-to-general search ends with as few clues as keep the known ham out, which leaves no
/// margin for new ham, nor for a copy that lacks one. So it is run on each of several stretches of
/// the shared text, and the rule asks for half of the results.
std::optional<WaveRule> search_wave(const Clues& clues, const HamWithClues& ham, SampleSet samples);

}  // namespace riddle
