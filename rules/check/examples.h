// Tests rules against the examples that they carry.
#pragma once

#include <cstddef>

#include "base/yaml/diagnostics.h"
#include "mail/options.h"
#include "rules/match/matcher.h"

namespace riddle {

/// Runs each rule on its examples, reports those that come out wrong, and returns how many ran.
///
/// An example is made into a message, so `from` also gives `from.domain`, and a link in `body`
/// gives `url`. What it does not mention is absent, the envelope included.
std::size_t run_examples(const Matcher& matcher, const ParserOptions& options,
                         Diagnostics& diagnostics);

}  // namespace riddle
