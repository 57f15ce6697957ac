// What the samples of a wave have in common, as conditions that a rule could test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mail/field_values.h"
#include "rules/rule.h"

namespace riddle {

constexpr std::size_t kMaxSamples = 50;
/// A bit for each sample.
using SampleSet = std::uint64_t;

struct Clue {
  Condition condition;
  SampleSet samples = 0;
};

/// Where a sample has a clue, counted in words of its field.
struct Occurrence {
  std::size_t clue;
  std::size_t begin;
  std::size_t end;
};

struct Clues {
  /// Each is in two samples or more.
  std::vector<Clue> all;
  /// For each sample, in the order of its text. Phrases overlap.
  std::vector<std::vector<Occurrence>> in_sample;
  /// For each sample, how many words of its body a phrase could have.
  std::vector<std::size_t> words;
};

/// Short phrases of the subject and the body, without numbers, dates, addresses or hosts; and the
/// sender's name, file names and link domains. Nothing of the way that a message came.
Clues shared_clues(std::span<const FieldValues> samples);

}  // namespace riddle
