// A regex in PCRE2, for what Hyperscan cannot do: look-around, back-references and Perl's way of
// counting. Backtracking can take exponential time, so each search draws on a budget of steps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace riddle {

/// How a regex sees a value: as UTF-8 in which case does not count, in which it does, or as bytes.
enum class RegexInput : std::uint8_t { folded, verbatim, bytes };

struct Span {
  std::size_t begin;
  std::size_t end;
};

/// A step is one item of a regex tried at one place, or eight bytes passed. These are for a
/// message.
constexpr std::size_t kMaxStepsOfRegex = 5'000'000;
constexpr std::size_t kMaxStepsOfAllRegexes = 50'000'000;
constexpr std::size_t kMaxBacktrackingKilobytes = 8192;

/// Immutable, and safe to share between threads.
class BacktrackingRegex {
 public:
  struct Found {
    std::size_t matches = 0;
    Span first{};
    /// Whether the search ended at a limit, so that there may be more.
    bool is_cut_short = false;
  };

  /// Throws Error with the reason.
  BacktrackingRegex(const std::string& text, RegexInput input);

  /// Finds up to `wanted` matches that do not overlap, and takes what that cost from `steps`.
  /// Unless `is_whole`, more of the value follows.
  Found search(std::string_view value, std::size_t wanted, std::size_t& steps,
               bool is_whole = true) const;
  /// With a whole budget of its own.
  Found search(std::string_view value) const;

  std::size_t groups() const;

 private:
  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> code_;
};

}  // namespace riddle
