#include "rules/match/pattern_set.h"

#include <hs.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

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

int add_hit(unsigned id, Offset /*from*/, Offset /*to*/, unsigned /*flags*/, void* hits) {
  static_cast<Hits*>(hits)->push_back(id);
  return 0;
}

int stop_at_first(unsigned /*id*/, Offset /*from*/, Offset to, unsigned /*flags*/, void* end) {
  *static_cast<std::optional<std::size_t>*>(end) = to;
  return 1;
}

unsigned regex_flags(bool raw) {
  return HS_FLAG_SINGLEMATCH | (raw ? 0 : HS_FLAG_CASELESS | HS_FLAG_UTF8);
}

std::string escape_bytes(std::string_view literal) {
  std::string regex;
  for (const char c : literal) {
    regex +=
        is_alnum(c) ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return regex;
}

std::unique_ptr<const ShortLiterals> as_short_literals(const std::vector<Pattern>& patterns) {
  auto literals = std::make_unique<ShortLiterals>();
  for (const Pattern& pattern : patterns) {
    if (pattern.is_regex || !literals->add(pattern.text, pattern.condition)) return nullptr;
  }
  return literals;
}

std::string take_reason(hs_compile_error_t* error) {
  std::string reason = error->message;
  hs_free_compile_error(error);
  if (reason.ends_with('.')) reason.pop_back();
  if (contains(reason, "assertions"))
    return reason + "; say it with \"not:\" or a second condition";
  if (contains(reason, "too large")) return reason + "; make its {n,m} repeats smaller";
  return reason;
}

}  // namespace

PatternSet::PatternSet(const std::vector<Pattern>& patterns, bool raw, bool streamed)
    : literals_(as_short_literals(patterns)), database_(nullptr, hs_free_database) {
  static std::atomic<std::uint64_t> next_serial = 0;
  serial_ = next_serial++;
  if (literals_) return;

  std::vector<std::string> regexes;
  std::vector<unsigned> flags;
  std::vector<unsigned> ids;
  for (const Pattern& pattern : patterns) {
    regexes.push_back(pattern.is_regex ? pattern.text : escape_bytes(pattern.text));
    flags.push_back(regex_flags(raw || !pattern.is_regex));
    ids.push_back(pattern.condition);
  }
  std::vector<const char*> texts(regexes.size());
  std::ranges::transform(regexes, texts.begin(), &std::string::c_str);

  hs_database_t* database = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_compile_multi(texts.data(), flags.data(), ids.data(), static_cast<unsigned>(ids.size()),
                       streamed ? HS_MODE_STREAM : HS_MODE_BLOCK, nullptr, &database,
                       &error) != HS_SUCCESS) {
    const ConditionId condition = ids[std::max(error->expression, 0)];
    throw PatternRefused(condition, take_reason(error));
  }
  database_.reset(database);
}

void PatternSet::match(std::string_view value, Hits& hits) const {
  if (ShortLiterals::Progress progress = 0; literals_) literals_->match(value, progress, hits);
  if (literals_ || value.empty()) return;
  require(hs_scan(database_.get(), value.data(), static_cast<unsigned>(value.size()), 0,
                  scratch_for(database_.get(), serial_), add_hit, &hits));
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
  require(hs_scan_stream(stream_.get(), piece.data(), static_cast<unsigned>(piece.size()), 0,
                         scratch_for(set_.database_.get(), set_.serial_), add_hit, &hits));
}

void PatternStream::finish(Hits& hits) {
  if (set_.literals_) return;
  hs_scratch_t* scratch = scratch_for(set_.database_.get(), set_.serial_);
  require(hs_close_stream(stream_.release(), scratch, add_hit, &hits));
}

std::string why_refused(const std::string& regex, bool raw) {
  hs_expr_info_t* facts = nullptr;
  hs_compile_error_t* error = nullptr;
  if (hs_expression_info(regex.c_str(), regex_flags(raw), &facts, &error) != HS_SUCCESS) {
    return take_reason(error);
  }
  const std::unique_ptr<hs_expr_info_t, void (*)(void*)> owned(facts, std::free);
  return facts->min_width == 0 ? "it matches empty text; use + for *, or \"exists\" or \"is\"" : "";
}

}  // namespace riddle
