#include "mail/mime/header_reader.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/text/byte_loops.h"
#include "mail/text/line_ends.h"

namespace riddle {
namespace {

// This much of a line tells whether it is a header, so a long line of text is never held whole.
constexpr std::size_t kMaxNameLength = 998;
constexpr std::size_t kMaxDoubtful = 4096;

constexpr ByteSet kInName([](char c) { return is_graphic(c) && c != ':'; });

}  // namespace

std::string_view header_name_in(std::string_view line) {
  line = line.substr(0, kMaxNameLength);
  const std::size_t end = kInName.span(line);
  std::size_t colon = end;
  while (colon < line.size() && is_blank(line[colon])) ++colon;
  // A MIME boundary may have a colon in it.
  if (colon == line.size() || line[colon] != ':' || line.starts_with("--")) return {};
  return line.substr(0, end);
}

std::string_view take_raw_header(std::string_view& message) {
  if (message.empty() || message.starts_with('\n') || message.starts_with("\r\n")) return {};
  std::size_t end = 0;
  do {
    end = std::min(message.find('\n', end), message.size() - 1) + 1;
  } while (end < message.size() && is_blank(message[end]));
  const std::string_view header = message.substr(0, end);
  message.remove_prefix(header.size());
  return header;
}

void HeaderReader::begin(Block block) {
  bytes_ = 0;
  from_line_allowed_ = block != Block::part;
  block_ = block;
}

bool HeaderReader::feed(std::string_view& input) {
  while (!input.empty()) {
    const std::size_t newline = input.find('\n');
    std::string_view line = input.substr(0, std::min(newline, input.size() - 1) + 1);
    input.remove_prefix(line.size());
    if (!line_.empty() || newline == std::string_view::npos) line = line_ += line;
    if (newline == std::string_view::npos && line.size() < kMaxNameLength) return false;

    if (const std::string_view name = header_name_in(line); belongs(line, name)) {
      doubtful_.clear();
      if (!take_line(line, name)) {
        line_.resize(std::min(line_.size(), longest_value() + kMaxNameLength));
        return false;
      }
    } else if (!hold_doubtful(line)) {
      line_.clear();
      return true;
    }
    line_.clear();
  }
  return false;
}

bool HeaderReader::belongs(std::string_view line, std::string_view name) const {
  if (!doubtful_.empty()) return equals_ignoring_case(name.substr(0, 8), "content-");
  return !name.empty() || (!name_.empty() && is_blank(line.front())) ||
         (from_line_allowed_ && line.starts_with("From "));
}

// False if the block ends with this line.
bool HeaderReader::hold_doubtful(std::string_view line) {
  const bool ends_rightly = line == "\n" || line.starts_with("--");
  if (!ends_rightly) context_.defects.add(Defect::bad_header_line);
  if (line != "\n" || !doubtful_.empty()) doubtful_ += line;
  return block_ != Block::message && !ends_rightly && !name_.empty() &&
         line.size() < kMaxNameLength && doubtful_.size() < kMaxDoubtful;
}

// False if the line is not whole yet.
bool HeaderReader::take_line(std::string_view line, std::string_view name) {
  count(line.size());
  if (!line.ends_with('\n')) {
    bytes_ -= line.size();
    return false;
  }
  line.remove_suffix(1);
  from_line_allowed_ = false;
  if (is_blank(line.front())) {
    if (value_.size() < longest_value()) value_ += line;
    if (written_receiver_ && written_.size() < longest_value()) written_.append("\n").append(line);
  } else {
    deliver();
    name_ = name;
    value_ = line.substr(line.find(':') + 1);
    if (written_receiver_) written_ = line;
  }
  return true;
}

void HeaderReader::add(std::string_view name, std::string_view folded_value) {
  count(name.size() + folded_value.size() + 2);
  name_ = trim(name);
  value_.clear();
  if (written_receiver_) written_ = name_ + ":" + std::string(LineEnds().feed(folded_value));
  while (!folded_value.empty()) {
    const std::size_t length = fastest_loops().find_either(folded_value, '\n', '\r');
    value_ += folded_value.substr(0, length);
    folded_value.remove_prefix(std::min(length + 1, folded_value.size()));
  }
  deliver();
}

std::string HeaderReader::finish() {
  if (!line_.empty() && belongs(line_, header_name_in(line_))) {
    const std::string line = std::exchange(line_, {}) + '\n';
    take_line(line, header_name_in(line));
  }
  deliver();
  return std::exchange(doubtful_, {}) + std::exchange(line_, {});
}

void HeaderReader::count(std::size_t bytes) {
  bytes_ += bytes;
  const std::size_t limit = context_.options.limits.header_bytes;
  if (bytes_ > limit && bytes_ - bytes <= limit) {
    context_.on_limit(fmt::format("headers are larger than the limit of {} bytes", limit));
  }
}

std::size_t HeaderReader::longest_value() const { return context_.options.limits.header_bytes; }

void HeaderReader::deliver() {
  if (name_.empty()) return;
  if (written_receiver_)
    written_receiver_(block_, std::string_view(written_).substr(0, longest_value()));
  make_lower(name_);
  receiver_(name_, trim(std::string_view(value_).substr(0, longest_value())));
  name_.clear();
}

void for_each_header(std::string_view message, HeaderReader::Receiver receiver) {
  constexpr std::size_t kSlice = 4096;
  const ParserOptions options;
  ParseContext context(options, [](const std::string& /*limit*/) {});
  HeaderReader reader(context, std::move(receiver));
  reader.begin(HeaderReader::Block::message);
  LineEnds line_ends;
  for (std::size_t start = 0; start < message.size(); start += kSlice) {
    std::string_view bytes = line_ends.feed(message.substr(start, kSlice));
    if (reader.feed(bytes)) break;
  }
  reader.finish();
}

}  // namespace riddle
