// Compiles patterns with Hyperscan, within limits of time: a short regex can take it hours. For one
// that it refuses, it compiles a prefilter, which matches wherever that does and in more places.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "rules/match/backtracking_regex.h"
#include "rules/match/hits.h"

struct hs_database;

namespace riddle {

struct Pattern {
  ConditionId condition;
  std::string text;
  bool is_regex;
  /// How many matches are of interest.
  std::size_t wanted = 1;
  /// Whether it was written for a backtracking engine. It is then counted as there, and may have
  /// repeats that Hyperscan would take minutes to compile.
  bool is_perls = false;
  /// More conditions that count such a regex. One search serves them all.
  std::vector<ConditionId> sharers;

  bool is_counted() const { return wanted > 1; }
};

/// Who decides whether a pattern matches.
enum class RegexEngine : char { hyperscan = 'h', pcre_after_prefilter = 'p', pcre = 'a' };

class PatternRefused : public Error {
 public:
  PatternRefused(ConditionId condition, const std::string& reason)
      : Error(reason), condition_(condition) {}
  ConditionId condition() const { return condition_; }

 private:
  ConditionId condition_;
};

using PatternDatabase = std::unique_ptr<hs_database, int (*)(hs_database*)>;

struct CompiledPatterns {
  /// A match reports the place of its pattern. Null if Hyperscan has a part in none.
  PatternDatabase database;
  /// By pattern.
  std::vector<RegexEngine> engines;
};

/// Throws PatternRefused.
CompiledPatterns compile_patterns(const std::vector<Pattern>& patterns, RegexInput input,
                                  bool streamed);

/// Why PCRE2 refuses a regex; empty if it does not.
std::string why_pcre_refuses(const std::string& regex, RegexInput input);
/// Why neither engine can take a regex, with the way out; empty if one can.
std::string why_refused(const std::string& regex, RegexInput input, bool streamed);

}  // namespace riddle
