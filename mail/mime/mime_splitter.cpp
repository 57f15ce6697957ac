#include "mail/mime/mime_splitter.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/text/byte_loops.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxDelimiterLine = 1000;

// A preamble is shown only if no delimiter follows it. One too long to hold until then is shown.
constexpr std::size_t kMaxPreamble = 1 << 16;

}  // namespace

MimeSplitter::MimeSplitter(ParseContext& context, MimeListener& listener)
    : context_(context),
      listener_(listener),
      header_reader_(context, [this](std::string_view name, std::string_view value) {
        headers_.add(name, value, context_.defects);
      }) {}

void MimeSplitter::begin_body(Part part, std::size_t depth) {
  const MessageLimits& limits = context_.options.limits;
  if (++context_.parts == limits.mime_parts + 1) {
    context_.on_limit(fmt::format("more MIME parts than the limit of {}", limits.mime_parts));
  }
  listener_.part(part, depth);
  if (depth > limits.mime_depth) {
    context_.on_limit(
        fmt::format("MIME nesting is deeper than the limit of {} levels", limits.mime_depth));
    if (part.is_multipart() || part.is_message()) part = {.encoding = part.encoding};
  }
  at_line_start_ = true;
  newline_held_ = false;
  if (part.is_multipart()) {
    const std::size_t hides = std::exchange(levels_[part.boundary], open_.size() + 1);
    open_.push_back({std::move(part), depth, hides});
    state_ = State::preamble;
  } else if (part.is_message() && part.encoding == Encoding::identity) {
    begin_message(depth + 1);
  } else {
    listener_.begin_content(part, depth);
    state_ = State::content;
  }
}

void MimeSplitter::begin_message(std::size_t depth) {
  begin_headers(depth, HeaderReader::Block::attached_message, "text/plain");
}

void MimeSplitter::begin_headers(std::size_t depth, HeaderReader::Block block,
                                 std::string_view default_type) {
  state_ = State::headers;
  depth_ = depth;
  default_type_ = default_type;
  headers_ = {};
  header_reader_.begin(block);
}

void MimeSplitter::end_headers() {
  const std::string body_start = header_reader_.finish();
  begin_body(headers_.describe(default_type_, context_.header_decoder, context_.defects), depth_);
  feed(body_start);
}

void MimeSplitter::feed(std::string_view input) {
  while (!input.empty()) {
    if (state_ == State::headers) {
      if (header_reader_.feed(input)) end_headers();
    } else if (open_.empty()) {
      emit(std::exchange(input, {}));
    } else if (at_line_start_) {
      feed_line_start(input);
    } else {
      feed_line_rest(input);
    }
  }
}

void MimeSplitter::feed_line_start(std::string_view& input) {
  if (line_.empty() && input.front() != '-') {
    release_line();
    return;
  }
  const std::string_view room = input.substr(0, kMaxDelimiterLine - line_.size());
  const std::string_view piece = room.substr(0, room.find('\n'));
  line_ += piece;
  input.remove_prefix(piece.size());
  if (piece.size() < room.size() && take_delimiter(line_)) {
    input.remove_prefix(1);
    line_.clear();
  } else if (piece.size() < room.size() || line_.size() == kMaxDelimiterLine) {
    release_line();
  }
}

void MimeSplitter::feed_line_rest(std::string_view& input) {
  std::size_t end = fastest_loops().find_pair(input, '\n', '-');
  if (end == input.size() && input.ends_with('\n')) --end;
  emit(input.substr(0, end));
  at_line_start_ = newline_held_ = end < input.size();
  input.remove_prefix(end + (newline_held_ ? 1 : 0));
}

bool MimeSplitter::take_delimiter(std::string_view line) {
  if (!line.starts_with("--")) return false;
  line = trim(line).substr(2);
  const std::size_t opens = level_of(line);
  const std::size_t closes = line.ends_with("--") ? level_of(line.substr(0, line.size() - 2)) : 0;
  const std::size_t level = std::max(opens, closes);
  if (level == 0) return false;

  if (state_ == State::preamble && opens == open_.size()) {
    preamble_.clear();
  } else {
    end_entity();
  }
  if (level < open_.size()) context_.defects.add(Defect::unclosed_multipart);
  close_inside(level == opens ? level : level - 1);
  newline_held_ = false;
  if (level == opens) {
    const bool digest = open_.back().part.type == "multipart/digest";
    begin_headers(open_.back().depth + 1, HeaderReader::Block::part,
                  digest ? "message/rfc822" : "text/plain");
  }
  return true;
}

std::size_t MimeSplitter::level_of(std::string_view boundary) const {
  const auto found = levels_.find(boundary);
  return boundary.empty() || found == levels_.end() ? 0 : found->second;
}

void MimeSplitter::close_inside(std::size_t level) {
  for (; open_.size() > level; open_.pop_back()) {
    const auto& [part, depth, hides] = open_.back();
    if (hides == 0) {
      levels_.erase(part.boundary);
    } else {
      levels_[part.boundary] = hides;
    }
  }
}

// The line that was held is no delimiter.
void MimeSplitter::release_line() {
  if (std::exchange(newline_held_, false)) emit("\n");
  emit(line_);
  line_.clear();
  at_line_start_ = false;
}

void MimeSplitter::emit(std::string_view bytes) {
  if (state_ == State::preamble) {
    if (preamble_.size() + bytes.size() <= kMaxPreamble) {
      preamble_ += bytes;
      return;
    }
    context_.defects.add(Defect::long_preamble);
    show_preamble();
  }
  if (state_ == State::content && !bytes.empty()) listener_.content(bytes);
}

void MimeSplitter::show_preamble() {
  const auto& [multipart, depth, hides] = open_.back();
  listener_.begin_content({.charset = multipart.charset, .encoding = multipart.encoding}, depth);
  listener_.content(std::exchange(preamble_, {}));
  state_ = State::content;
}

void MimeSplitter::end_entity() {
  if (state_ == State::preamble) {
    context_.defects.add(Defect::missing_boundary);
    show_preamble();
  }
  if (state_ == State::content) listener_.end_content();
  state_ = State::epilogue;
}

void MimeSplitter::finish() {
  while (state_ == State::headers) end_headers();
  if (!take_delimiter(line_)) release_line();
  const bool never_opened = state_ == State::preamble;
  end_entity();
  if (open_.size() > (never_opened ? 1 : 0)) context_.defects.add(Defect::unclosed_multipart);
}

}  // namespace riddle
