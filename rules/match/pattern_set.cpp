#include "rules/match/pattern_set.h"

#include <hs.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>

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
    std::vector<std::uint64_t> fits;
    ~Scratch() { hs_free_scratch(space); }
  };
  constexpr std::size_t kMaxRemembered = 256;
  thread_local Scratch scratch;
  if (std::ranges::count(scratch.fits, serial) == 0) {
    if (scratch.fits.size() == kMaxRemembered) scratch.fits.clear();
    require(hs_alloc_scratch(database, &scratch.space));
    scratch.fits.push_back(serial);
  }
  return scratch.space;
}

using Offset = unsigned long long;

int stop_at_first(unsigned /*id*/, Offset /*from*/, Offset to, unsigned /*flags*/, void* end) {
  *static_cast<std::optional<std::size_t>*>(end) = to;
  return 1;
}

std::unique_ptr<const ShortLiterals> as_short_literals(const std::vector<Pattern>& patterns) {
  auto literals = std::make_unique<ShortLiterals>();
  for (const Pattern& pattern : patterns) {
    if (pattern.is_regex || pattern.is_counted || !literals->add(pattern.text, pattern.condition))
      return nullptr;
  }
  return literals;
}

}  // namespace

// Takes what Hyperscan reports, which is each offset at which a match can end. Matches that overlap
// count as one.
struct PatternSet::Matches {
  const PatternSet& set;
  LastMatches& last;
  Hits& hits;

  static int take(unsigned pattern, Offset from, Offset to, unsigned /*flags*/, void* context) {
    const auto& [set, last, hits] = *static_cast<Matches*>(context);
    if (set.counted_[pattern]) {
      auto& [begin, end] = last[pattern];
      if (from < end) {
        if (from <= begin) end = to;
        return 0;
      }
      begin = from;
      end = to;
    }
    hits.push_back(set.conditions_[pattern]);
    return 0;
  }
};

PatternSet::PatternSet(const std::vector<Pattern>& patterns, RegexInput input, bool streamed)
    : literals_(as_short_literals(patterns)), database_(nullptr, hs_free_database) {
  static std::atomic<std::uint64_t> next_serial = 0;
  serial_ = next_serial++;
  if (literals_) return;
  database_ = compile_patterns(patterns, input, streamed);
  for (const Pattern& pattern : patterns) {
    conditions_.push_back(pattern.condition);
    counted_.push_back(pattern.is_counted);
  }
}

void PatternSet::match(std::string_view value, Hits& hits) const {
  if (ShortLiterals::Progress progress = 0; literals_) literals_->match(value, progress, hits);
  if (literals_ || value.empty()) return;
  LastMatches last;
  Matches matches{*this, last, hits};
  require(hs_scan(database_.get(), value.data(), static_cast<unsigned>(value.size()), 0,
                  scratch_for(database_.get(), serial_), Matches::take, &matches));
}

std::optional<std::size_t> PatternSet::end_of_match(std::string_view value) const {
  std::optional<std::size_t> end;
  if (value.empty()) return end;
  require(hs_scan(database_.get(), value.data(), static_cast<unsigned>(value.size()), 0,
                  scratch_for(database_.get(), serial_), stop_at_first, &end));
  return end;
}

PatternStream::PatternStream(const PatternSet& set)
    : set_(set),
      stream_(nullptr, [](hs_stream* open) { hs_close_stream(open, nullptr, nullptr, nullptr); }) {
  if (set.literals_) return;
  hs_stream_t* stream = nullptr;
  require(hs_open_stream(set.database_.get(), 0, &stream));
  stream_.reset(stream);
}

void PatternStream::feed(std::string_view piece, Hits& hits) {
  if (set_.literals_) set_.literals_->match(piece, progress_, hits);
  if (set_.literals_ || piece.empty()) return;
  PatternSet::Matches matches{set_, last_matches_, hits};
  require(hs_scan_stream(stream_.get(), piece.data(), static_cast<unsigned>(piece.size()), 0,
                         scratch_for(set_.database_.get(), set_.serial_), PatternSet::Matches::take,
                         &matches));
}

void PatternStream::finish(Hits& hits) {
  if (set_.literals_) return;
  hs_scratch_t* scratch = scratch_for(set_.database_.get(), set_.serial_);
  PatternSet::Matches matches{set_, last_matches_, hits};
  require(hs_close_stream(stream_.release(), scratch, PatternSet::Matches::take, &matches));
}

}  // namespace riddle
