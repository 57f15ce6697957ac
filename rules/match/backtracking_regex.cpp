#include "rules/match/backtracking_regex.h"

#include <pcre2.h>

#include <algorithm>
#include <array>
#include <new>

#include "base/error.h"

namespace riddle {
namespace {

constexpr std::size_t kBytesPerStep = 8;

struct StepCounter {
  std::size_t& left;
  std::size_t position = 0;
};

// PCRE2's own limit starts anew at each place in the text, and overlooks the bytes that a repeat
// passes. A callout before each item sees both, and gives the same result on every machine.
int count_step(pcre2_callout_block* block, void* data) {
  auto& [left, position] = *static_cast<StepCounter*>(data);
  const std::size_t now = block->current_position;
  const std::size_t cost = 1 + (std::max(now, position) - std::min(now, position)) / kBytesPerStep;
  position = now;
  left -= std::min(left, cost);
  return left == 0 ? PCRE2_ERROR_CALLOUT : 0;
}

// For one search at a time, so it belongs to the thread.
struct WorkSpace {
  WorkSpace() {
    if (!data || !context) throw std::bad_alloc();
    pcre2_set_heap_limit(context.get(), kMaxBacktrackingKilobytes);
    pcre2_set_match_limit(context.get(), UINT32_MAX);
  }

  std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data{
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> context{
      pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

PCRE2_SPTR code_units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

BacktrackingRegex::BacktrackingRegex(const std::string& text, RegexInput input)
    : code_(nullptr, pcre2_code_free) {
  const std::uint32_t options = PCRE2_AUTO_CALLOUT | PCRE2_NEVER_BACKSLASH_C | PCRE2_DUPNAMES |
                                (input == RegexInput::bytes ? PCRE2_NEVER_UTF : PCRE2_UTF) |
                                (input == RegexInput::folded ? PCRE2_CASELESS : 0);
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(pcre2_compile(code_units(text), text.size(), options, &error, &offset, nullptr));
  if (code_) return;
  std::array<PCRE2_UCHAR, 256> reason{};
  pcre2_get_error_message(error, reason.data(), reason.size());
  fail("{} at index {}", reinterpret_cast<const char*>(reason.data()), offset);
}

BacktrackingRegex::Found BacktrackingRegex::search(std::string_view value, std::size_t wanted,
                                                   std::size_t& steps, bool is_whole) const {
  if (steps == 0) return {.is_cut_short = true};
  thread_local const WorkSpace space;
  StepCounter counter{steps};
  pcre2_set_callout(space.context.get(), count_step, &counter);
  const std::uint32_t always = is_whole ? 0 : PCRE2_PARTIAL_HARD;
  Found found;
  std::uint32_t options = always;
  for (std::size_t start = 0; found.matches < wanted;) {
    const int result = pcre2_match(code_.get(), code_units(value), value.size(), start, options,
                                   space.data.get(), space.context.get());
    if (result < 0) {
      found.is_cut_short = result != PCRE2_ERROR_NOMATCH || !is_whole;
      // Past the limit on memory as past that on steps, the regex is not tried again.
      if (result == PCRE2_ERROR_HEAPLIMIT) steps = 0;
      break;
    }
    const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(space.data.get());
    if (found.matches++ == 0) found.first = {std::min(ends[0], ends[1]), ends[1]};
    // As in Perl, an empty match may follow any other, but not another empty one.
    options = always | PCRE2_NO_UTF_CHECK | (ends[0] >= ends[1] ? PCRE2_NOTEMPTY_ATSTART : 0);
    start = ends[1];
  }
  return found;
}

BacktrackingRegex::Found BacktrackingRegex::search(std::string_view value) const {
  std::size_t steps = kMaxStepsOfRegex;
  return search(value, 1, steps);
}

std::size_t BacktrackingRegex::groups() const {
  std::uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

}  // namespace riddle
