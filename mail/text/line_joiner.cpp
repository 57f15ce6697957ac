#include "mail/text/line_joiner.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::string_view kSignatureLine = "-- ";
constexpr std::size_t kMaxQuoteDepth = 1000;

}  // namespace

void LineJoiner::begin(Wrapping wrapping) {
  wrapping_ = wrapping;
  line_ends_ = {};
  state_ = {};
}

std::string_view LineJoiner::feed(std::string_view text) {
  if (wrapping_ == Wrapping::none) return text;
  output_.clear();
  for (text = line_ends_.feed(text); !text.empty(); text.remove_prefix(1)) {
    if (wrapping_ == Wrapping::folded) {
      take_folded(text.front());
      continue;
    }
    // Only the start and the end of a flowed line need a look.
    const bool is_past_start = state_.start.size() > kSignatureLine.size();
    const std::size_t length = is_past_start ? std::min(text.find('\n'), text.size()) : 0;
    if (length > 1) {
      if (std::exchange(state_.space_held, false)) output_ += ' ';
      output_ += text.substr(0, length - 1);
      text.remove_prefix(length - 1);
    }
    take_flowed(text.front());
  }
  return output_;
}

std::string_view LineJoiner::finish() {
  output_.clear();
  if (state_.at_line_start && state_.quote_depth > 0) end_quote_marks();
  if (state_.space_held) output_ += ' ';
  if (state_.escaped) output_ += '\\';
  if (state_.break_held) output_ += '\n';
  return output_;
}

void LineJoiner::take_flowed(char c) {
  if (state_.at_line_start) {
    if (c == '>' && ++state_.quote_depth < kMaxQuoteDepth) return;
    const bool is_joined = state_.break_held && state_.quote_depth == state_.last_quote_depth;
    end_quote_marks();
    // The sender puts a space before a line that could be misread. After marks it sets them off.
    if (c == ' ' && (is_joined || state_.quote_depth == 0)) return;
  }
  if (c != '\n') {
    if (std::exchange(state_.space_held, c == ' ')) output_ += ' ';
    if (c != ' ') output_ += c;
    if (state_.start.size() <= kSignatureLine.size()) state_.start += c;
    return;
  }
  const bool is_soft = state_.space_held && state_.start != kSignatureLine;
  if (state_.space_held && (!is_soft || wrapping_ == Wrapping::flowed)) output_ += ' ';
  if (!is_soft) output_ += '\n';
  state_ = {.break_held = is_soft, .last_quote_depth = state_.quote_depth};
}

// A paragraph goes on only at the same depth of quoting, and shows its marks once.
void LineJoiner::end_quote_marks() {
  if (!state_.break_held || state_.quote_depth != state_.last_quote_depth) {
    if (state_.break_held) output_ += '\n';
    output_.append(state_.quote_depth, '>');
  }
  state_.at_line_start = state_.break_held = false;
}

void LineJoiner::take_folded(char c) {
  if (std::exchange(state_.break_held, false)) {
    if (is_blank(c)) return;
    state_.escaped = false;
    output_ += '\n';
  }
  if (c == '\n') {
    state_.break_held = true;
  } else if (std::exchange(state_.escaped, false)) {
    output_ += to_lower(c) == 'n' ? '\n' : c;
  } else if (c == '\\') {
    state_.escaped = true;
  } else {
    output_ += c;
  }
}

}  // namespace riddle
