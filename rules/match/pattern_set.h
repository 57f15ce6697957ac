// `contains` and `matches`: all patterns of a field in one Hyperscan database, unless they are only
// a few short substrings.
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

#include "rules/match/pattern_compiler.h"
#include "rules/match/short_literals.h"

struct hs_stream;

namespace riddle {

/// Immutable, and safe to share between threads.
class PatternSet {
 public:
  /// A `streamed` set serves only a PatternStream, and any other only `match` and `end_of_match`.
  /// Throws PatternRefused.
  PatternSet(const std::vector<Pattern>& patterns, RegexInput input, bool streamed);

  void match(std::string_view value, Hits& hits) const;
  /// The offset at which the first match ends. Only for a set with a regex.
  std::optional<std::size_t> end_of_match(std::string_view value) const;

 private:
  friend class PatternStream;

  /// By pattern, where its last match in a value began and ended. Only for counted ones.
  using LastMatches = std::unordered_map<unsigned, std::pair<std::uint64_t, std::uint64_t>>;
  struct Matches;

  /// One of the two is null.
  std::unique_ptr<const ShortLiterals> literals_;
  PatternDatabase database_;
  /// By pattern. Hyperscan takes quadratic time over patterns that share an id.
  std::vector<ConditionId> conditions_;
  std::vector<bool> counted_;
  std::uint64_t serial_;
};

/// One value that arrives in pieces. It may move between threads, and must not outlive its set.
class PatternStream {
 public:
  explicit PatternStream(const PatternSet& set);

  void feed(std::string_view piece, Hits& hits);
  /// Call once, and last.
  void finish(Hits& hits);

 private:
  const PatternSet& set_;
  ShortLiterals::Progress progress_ = 0;
  PatternSet::LastMatches last_matches_;
  std::unique_ptr<hs_stream, void (*)(hs_stream*)> stream_;
};

}  // namespace riddle
