// Compiles patterns with Hyperscan, within limits of time: a short regex can take it hours.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "rules/match/hits.h"

struct hs_database;

namespace riddle {

/// How a regex sees a value: as UTF-8 in which case does not count, in which it does, or as bytes.
enum class RegexInput : std::uint8_t { folded, verbatim, bytes };

struct Pattern {
  ConditionId condition;
  std::string text;
  bool is_regex;
  /// Whether every match is wanted, with its start.
  bool is_counted = false;
};

class PatternRefused : public Error {
 public:
  PatternRefused(ConditionId condition, const std::string& reason)
      : Error(reason), condition_(condition) {}
  ConditionId condition() const { return condition_; }

 private:
  ConditionId condition_;
};

using PatternDatabase = std::unique_ptr<hs_database, int (*)(hs_database*)>;

/// A match reports the place of its pattern in `patterns`. Throws PatternRefused.
PatternDatabase compile_patterns(const std::vector<Pattern>& patterns, RegexInput input,
                                 bool streamed);

/// Why Hyperscan refuses a regex, with the way out; empty if it does not.
std::string why_refused(const std::string& regex, RegexInput input, bool streamed);

}  // namespace riddle
