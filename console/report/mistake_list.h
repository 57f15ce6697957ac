// The report's misfiled messages, each with the reasons for its verdict.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "learner/evaluation/evaluator.h"

namespace riddle {

/// `all` counts also those that were not explained.
std::string mistake_list(std::span<const Mistake> mistakes, std::size_t all);

}  // namespace riddle
