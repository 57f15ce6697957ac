// `contains` and `matches`: all patterns of a field in one Hyperscan database. What Hyperscan can
// only suspect, PCRE2 confirms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/bits.h"
#include "rules/match/pattern_compiler.h"

struct hs_stream;

namespace riddle {

/// PCRE2 needs a value in one piece, so it sees no more than this of one that is streamed.
constexpr std::size_t kMaxBytesForBacktracking = 512 << 10;

/// What backtracking has cost for one message.
struct StepsTaken {
  std::size_t in_all = 0;
  std::unordered_map<const BacktrackingRegex*, std::size_t> by_regex;
};

/// Where a search puts what it finds, and what it goes by.
struct Searching {
  Hits& hits;
  /// The conditions that need no more hits.
  const Bits& settled;
  StepsTaken& steps;
};

/// Immutable, and safe to share between threads.
class PatternSet {
 public:
  struct FirstMatch {
    /// Hyperscan does not tell.
    std::optional<std::size_t> begin;
    std::size_t end;
  };

  /// A `streamed` set serves only a PatternStream, and any other only `match` and `first_match`.
  /// Throws PatternRefused.
  PatternSet(const std::vector<Pattern>& patterns, RegexInput input, bool streamed);

  void match(std::string_view value, const Searching& searching) const;
  std::optional<FirstMatch> first_match(std::string_view value) const;

 private:
  friend class PatternStream;

  struct Entry {
    ConditionId condition;
    std::size_t wanted;
    /// Set unless Hyperscan decides.
    std::optional<BacktrackingRegex> backtracking;
    /// With that: `condition`, and any that share the regex.
    std::vector<ConditionId> users;
  };

  /// What is known of one value so far.
  struct Progress {
    /// By pattern, where its last match began and ended. Only for counted ones.
    std::unordered_map<unsigned, std::pair<std::uint64_t, std::uint64_t>> last_matches;
    /// The patterns whose prefilters have matched.
    std::vector<unsigned> suspected;
  };
  struct Matches;

  void confirm(const Progress& progress, std::string_view value, bool is_whole,
               const Searching& searching) const;

  PatternDatabase database_;
  /// By pattern. Hyperscan takes quadratic time over patterns that share an id.
  std::vector<Entry> entries_;
  /// The patterns that have no prefilter.
  std::vector<unsigned> unfiltered_;
  bool backtracks_ = false;
  std::uint64_t serial_;
};

/// One value that arrives in pieces. It may move between threads, and must not outlive its set.
class PatternStream {
 public:
  explicit PatternStream(const PatternSet& set);

  void feed(std::string_view piece, Hits& hits);
  /// Call once, and last.
  void finish(const Searching& searching);

 private:
  const PatternSet& set_;
  PatternSet::Progress progress_;
  std::unique_ptr<hs_stream, void (*)(hs_stream*)> stream_;
  /// The start of the value, for backtracking.
  std::string kept_;
  bool is_whole_ = true;
};

}  // namespace riddle
