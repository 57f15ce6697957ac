#include "rules/match/pattern_set.h"

#include <hs.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>

#include "base/strings.h"

namespace riddle {
namespace {

void require(hs_error_t status) {
  if (status != HS_SUCCESS && status != HS_SCAN_TERMINATED) {
    throw std::runtime_error("Hyperscan failed with code " + std::to_string(status));
  }
}

// Work space for one call, so it belongs to the thread and not to the message.
hs_scratch_t* scratch_for(const hs_database_t* database, std::uint64_t serial) {
  struct Scratch {
    hs_scratch_t* space = nullptr;
    /// In rising order.
    std::vector<std::uint64_t> fits;
    ~Scratch() { hs_free_scratch(space); }
  };
  constexpr std::size_t kMaxRemembered = 4096;
  thread_local Scratch scratch;
  if (!std::ranges::binary_search(scratch.fits, serial)) {
    if (scratch.fits.size() == kMaxRemembered) scratch.fits.clear();
    require(hs_alloc_scratch(database, &scratch.space));
    scratch.fits.insert(std::ranges::upper_bound(scratch.fits, serial), serial);
  }
  return scratch.space;
}

using Offset = unsigned long long;

}  // namespace

// Takes what Hyperscan reports, which is each offset at which a match can end. Matches that overlap
// count as one.
struct PatternSet::Matches {
  const PatternSet& set;
  Progress& progress;
  Hits& hits;
  std::optional<std::size_t> first_end{};

  static int take(unsigned pattern, Offset from, Offset to, unsigned /*flags*/, void* context) {
    auto& [set, progress, hits, first_end] = *static_cast<Matches*>(context);
    const Entry& entry = set.entries_[pattern];
    if (entry.backtracking) {
      progress.suspected.push_back(pattern);
      return 0;
    }
    if (entry.wanted > 1) {
      auto& [begin, end] = progress.last_matches[pattern];
      if (from < end) {
        if (from <= begin) end = to;
        return 0;
      }
      begin = from;
      end = to;
    }
    if (!first_end) first_end = to;
    hits.push_back(entry.condition);
    return 0;
  }

  void scan(std::string_view value) {
    if (!set.database_ || value.empty()) return;
    require(hs_scan(set.database_.get(), value.data(), static_cast<unsigned>(value.size()), 0,
                    scratch_for(set.database_.get(), set.serial_), take, this));
  }
};

PatternSet::PatternSet(const std::vector<Pattern>& patterns, RegexInput input, bool streamed)
    : database_(nullptr, hs_free_database) {
  static std::atomic<std::uint64_t> next_serial = 0;
  serial_ = next_serial++;
  auto [database, engines] = compile_patterns(patterns, input, streamed);
  database_ = std::move(database);
  for (unsigned i = 0; i < patterns.size(); ++i) {
    Entry& entry = entries_.emplace_back(Entry{patterns[i].condition, patterns[i].wanted});
    if (engines[i] == RegexEngine::hyperscan) continue;
    if (engines[i] == RegexEngine::pcre) unfiltered_.push_back(i);
    backtracks_ = true;
    entry.users = patterns[i].sharers;
    entry.users.push_back(entry.condition);
    try {
      entry.backtracking.emplace(patterns[i].text, input);
    } catch (const Error& error) {
      throw PatternRefused(entry.condition, error.what());
    }
  }
}

void PatternSet::match(std::string_view value, const Searching& searching) const {
  Progress progress;
  Matches{*this, progress, searching.hits}.scan(value);
  if (backtracks_) confirm(progress, value, true, searching);
}

void PatternSet::confirm(const Progress& progress, std::string_view value, bool is_whole,
                         const Searching& searching) const {
  for (const std::vector<unsigned>* patterns : {&progress.suspected, &unfiltered_}) {
    for (const unsigned pattern : *patterns) {
      const auto& [first_user, wanted, regex, users] = entries_[pattern];
      const auto is_settled = [&](ConditionId user) { return searching.settled.has(user); };
      if (!regex || std::ranges::all_of(users, is_settled)) continue;
      std::size_t& taken = searching.steps.by_regex[&*regex];
      const std::size_t allowed =
          std::min(kMaxStepsOfRegex - taken, kMaxStepsOfAllRegexes - searching.steps.in_all);
      std::size_t left = allowed;
      const BacktrackingRegex::Found found = regex->search(value, wanted, left, is_whole);
      taken += allowed - left;
      searching.steps.in_all += allowed - left;
      for (const ConditionId user : users) {
        if (is_settled(user)) continue;
        searching.hits.insert(searching.hits.end(), found.matches, user);
        if (found.is_cut_short) searching.hits.push_back(user | kUndecided);
      }
    }
  }
}

std::optional<PatternSet::FirstMatch> PatternSet::first_match(std::string_view value) const {
  Progress progress{.suspected = unfiltered_};
  Hits hits;
  Matches matches{*this, progress, hits};
  matches.scan(value);
  if (matches.first_end) return FirstMatch{std::nullopt, *matches.first_end};
  for (const unsigned pattern : progress.suspected) {
    const std::optional<BacktrackingRegex>& regex = entries_[pattern].backtracking;
    const BacktrackingRegex::Found found =
        regex ? regex->search(value) : BacktrackingRegex::Found{};
    if (found.matches > 0) return FirstMatch{found.first.begin, found.first.end};
  }
  return std::nullopt;
}

PatternStream::PatternStream(const PatternSet& set)
    : set_(set),
      stream_(nullptr, [](hs_stream* open) { hs_close_stream(open, nullptr, nullptr, nullptr); }) {
  if (!set.database_) return;
  hs_stream_t* stream = nullptr;
  require(hs_open_stream(set.database_.get(), 0, &stream));
  stream_.reset(stream);
}

void PatternStream::feed(std::string_view piece, Hits& hits) {
  if (set_.backtracks_ && is_whole_) {
    const std::size_t room = kMaxBytesForBacktracking - kept_.size();
    is_whole_ = piece.size() <= room;
    kept_ += truncate(piece, room);
  }
  if (!stream_ || piece.empty()) return;
  PatternSet::Matches matches{set_, progress_, hits};
  require(hs_scan_stream(stream_.get(), piece.data(), static_cast<unsigned>(piece.size()), 0,
                         scratch_for(set_.database_.get(), set_.serial_), PatternSet::Matches::take,
                         &matches));
}

void PatternStream::finish(const Searching& searching) {
  if (stream_) {
    hs_scratch_t* scratch = scratch_for(set_.database_.get(), set_.serial_);
    PatternSet::Matches matches{set_, progress_, searching.hits};
    require(hs_close_stream(stream_.release(), scratch, PatternSet::Matches::take, &matches));
  }
  if (set_.backtracks_) set_.confirm(progress_, kept_, is_whole_, searching);
}

}  // namespace riddle
