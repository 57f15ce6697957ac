// The candidate rules of a weighted vote, for one label against the rest.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learner/core/model.h"

namespace riddle {

/// Examples are numbered from 0 here.
struct Clue {
  std::vector<Test> tests;
  /// First those of side 0, and then those of side 1.
  std::vector<std::uint32_t> covered;
  std::size_t on_first_side = 0;
  /// How far the clue is trusted before any fit: the scale of its weight. Above zero it speaks for
  /// the label and below zero against, and the weight never crosses over.
  double lean = 0;
  double weight = 0;

  std::span<const std::uint32_t> covered_on(std::size_t side) const {
    return side == 0 ? std::span(covered).first(on_first_side)
                     : std::span(covered).subspan(on_first_side);
  }
};

struct Contest {
  /// For each example: 1 if it has the label, else 0.
  std::vector<std::uint8_t> sides;
  std::vector<double> weights;
  std::vector<Clue> clues;
  /// The log-odds of the label when no clue holds.
  double intercept = 0;
};

}  // namespace riddle
