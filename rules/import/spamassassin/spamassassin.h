// Imports SpamAssassin's configuration.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "rules/import/imported.h"

namespace riddle {

/// `score_set` says which of four scores counts, from 0. A network test always takes the one with
/// network tests. Throws Error if one of `paths` cannot be read.
Imported import_spamassassin(std::span<const std::string> paths, std::size_t score_set);

}  // namespace riddle
