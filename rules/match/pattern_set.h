// `contains` and `matches`: all patterns of a field in one Hyperscan database, unless they are only
// a few short substrings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "rules/match/short_literals.h"

struct hs_database;
struct hs_stream;

namespace riddle {

struct Pattern {
  ConditionId condition;
  std::string text;
  bool is_regex;
};

class PatternRefused : public Error {
 public:
  PatternRefused(ConditionId condition, const std::string& reason)
      : Error(reason), condition_(condition) {}
  ConditionId condition() const { return condition_; }

 private:
  ConditionId condition_;
};

/// Immutable, and safe to share between threads.
class PatternSet {
 public:
  /// Regexes see `raw` values as bytes, and others as UTF-8 in which case does not count.
  /// A `streamed` set serves only a PatternStream, and any other only `match` and `end_of_match`.
  /// Throws PatternRefused.
  PatternSet(const std::vector<Pattern>& patterns, bool raw, bool streamed);

  void match(std::string_view value, Hits& hits) const;
  /// The offset at which the first match ends. Only for a set with a regex.
  std::optional<std::size_t> end_of_match(std::string_view value) const;

 private:
  friend class PatternStream;

  /// One of the two is null.
  std::unique_ptr<const ShortLiterals> literals_;
  std::unique_ptr<hs_database, int (*)(hs_database*)> database_;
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
  std::unique_ptr<hs_stream, void (*)(hs_stream*)> stream_;
};

/// Why Hyperscan refuses a regex, with the way out; empty if it does not.
std::string why_refused(const std::string& regex, bool raw);

}  // namespace riddle
