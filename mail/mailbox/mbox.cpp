#include "mail/mailbox/mbox.h"

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

// Enough to hold a `From ` line and the name of the header after it.
constexpr std::size_t kLookahead = 2048;

bool has_time_of_day(std::string_view line) {
  for (std::size_t i = 1; i + 2 < line.size(); ++i) {
    if (line[i] == ':' && is_digit(line[i - 1]) && is_digit(line[i + 1]) && is_digit(line[i + 2])) {
      return true;
    }
  }
  return false;
}

bool has_month(std::string_view line) {
  constexpr std::string_view kMonths = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";
  return std::ranges::any_of(split(line, ' '), [&](std::string_view word) {
    return word.size() == 3 && contains(kMonths, word);
  });
}

bool starts_message(std::string_view text) {
  if (!text.starts_with("From ")) return false;
  text = text.substr(0, kLookahead);
  const std::size_t newline = text.find('\n');
  if (newline == std::string_view::npos) return false;
  // Thunderbird writes neither sender nor date.
  const std::string_view rest = trim(text.substr(5, newline - 5));
  const bool as_written = rest.empty() || rest == "-" || (has_time_of_day(rest) && has_month(rest));
  return as_written && !header_name_in(text.substr(newline + 1)).empty();
}

// The line that `input` stands at, with its line end.
std::string_view peek_line(Input& input) {
  for (std::size_t searched = 0;;) {
    const std::string_view bytes = input.peek(searched + 1);
    const std::size_t newline = bytes.find('\n', searched);
    if (newline != std::string_view::npos) return bytes.substr(0, newline + 1);
    if (bytes.size() == searched) return bytes;
    searched = bytes.size();
    input.require_within_limit(searched);
  }
}

bool is_empty_line(std::string_view line) { return line == "\n" || line == "\r\n"; }

bool message_ends_after(Input& input, std::size_t length) {
  if (length > kMaxStoredMegabytes << 20) return false;
  std::string_view bytes = input.peek(length + kLookahead);
  if (bytes.size() < length) return false;
  bytes.remove_prefix(length);
  const std::size_t next = bytes.substr(0, 4).find_first_not_of("\r\n");
  return next == std::string_view::npos ? bytes.size() < 4 : starts_message(bytes.substr(next));
}

std::string_view unquote(std::string_view line) {
  const std::size_t text = line.find_first_not_of('>');
  const bool quoted = text > 0 && text < line.size() && line.substr(text).starts_with("From ");
  return quoted ? line.substr(1) : line;
}

}  // namespace

std::optional<std::string> take_mbox_message(Input& input) {
  const std::size_t from_line = peek_line(input).size();
  if (from_line == 0) return std::nullopt;
  input.skip(from_line);

  std::string message;
  bool in_headers = true;
  std::size_t declared_length = 0;
  std::size_t vouched_for = 0;
  std::size_t separator = 0;
  while (vouched_for > 0 || !starts_message(input.peek(kLookahead))) {
    const std::string_view line = peek_line(input);
    if (line.empty()) break;
    message += unquote(line);
    input.require_within_limit(message.size());
    input.skip(line.size());
    separator = is_empty_line(line) && !in_headers && vouched_for == 0 ? line.size() : 0;
    vouched_for -= std::min(vouched_for, line.size());

    if (in_headers && equals_ignoring_case(header_name_in(line), "content-length")) {
      const std::string_view digits = trim(line.substr(line.find(':') + 1));
      std::from_chars(digits.begin(), digits.end(), declared_length);
    } else if (in_headers && is_empty_line(line)) {
      in_headers = false;
      if (message_ends_after(input, declared_length)) vouched_for = declared_length;
    }
  }
  message.resize(message.size() - separator);
  return message;
}

}  // namespace riddle
