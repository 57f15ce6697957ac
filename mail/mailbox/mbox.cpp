#include "mail/mailbox/mbox.h"

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "mail/mime/header_reader.h"
#include "mail/text/byte_loops.h"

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

bool has_one_of(std::string_view line, std::string_view names) {
  return std::ranges::any_of(split(line, ' '), [&](std::string_view word) {
    if (word.ends_with(',')) word.remove_suffix(1);
    return word.size() == 3 && is_upper(word.front()) && contains(names, word);
  });
}

std::string_view first_line_of(std::string_view text) {
  text = text.substr(0, kLookahead);
  return text.substr(0, text.find('\n'));
}

// A sender, and a date as ctime writes it. Thunderbird may write neither.
bool has_usual_form(std::string_view from_line) {
  const std::string_view rest = trim(from_line.substr(5));
  if (rest.empty() || rest == "-") return true;
  const std::string_view last = rest.substr(rest.rfind(' ') + 1);
  const bool ends_as_a_date =
      std::ranges::none_of(last, is_lower) || contains(rest, " remote from ");
  return ends_as_a_date && has_time_of_day(rest) &&
         has_one_of(rest, "Mon Tue Wed Thu Fri Sat Sun") &&
         has_one_of(rest, "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
}

// What follows a `From ` line, and the `>From ` lines of hosts that passed the message on.
std::string_view after_from_lines(std::string_view text) {
  text = text.substr(0, kLookahead);
  do {
    take_line(text);
  } while (text.starts_with(">From "));
  return text;
}

// A sender or a time of day, before the headers of mail.
bool could_start_message(std::string_view text, bool after_empty_line) {
  if (!opens_mbox(text)) return false;
  const std::string_view rest = trim(first_line_of(text).substr(5));
  const std::string_view sender = rest.substr(0, rest.find(' '));
  const bool has_sender = contains(sender, "@") || sender == rest;
  const bool fits =
      after_empty_line ? has_sender || has_time_of_day(rest) : has_sender && has_time_of_day(rest);
  const std::string_view headers = after_from_lines(text);
  return fits && !header_name_in(headers).empty() && looks_like_mail(headers);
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

std::string_view unquote(std::string_view line) {
  const std::size_t text = line.find_first_not_of('>');
  const bool quoted = text > 0 && text < line.size() && line.substr(text).starts_with("From ");
  return quoted ? line.substr(1) : line;
}

}  // namespace

bool opens_mbox(std::string_view head) {
  return head.starts_with("From ") && header_name_in(head).empty();
}

void remove_from_line_among_headers(std::string& message) {
  std::string_view rest = message;
  if (!contains(rest.substr(0, fastest_loops().find_pair(rest, '\n', '\n')), "From ")) return;
  while (!rest.empty() && (is_blank(rest.front()) || !header_name_in(rest).empty()))
    take_line(rest);
  const std::size_t start = message.size() - rest.size();
  if (start == 0 || !opens_mbox(rest)) return;
  if (has_usual_form(take_line(rest)) && !header_name_in(rest).empty())
    message.erase(start, message.size() - rest.size() - start);
}

MboxReader::MboxReader(Input& input)
    : input_(input), has_usual_form_(has_usual_form(first_line_of(input.peek(kLookahead)))) {}

bool MboxReader::starts_message(std::string_view text, bool after_empty_line) const {
  if (!opens_mbox(text)) return false;
  if (has_usual_form(first_line_of(text))) return !header_name_in(after_from_lines(text)).empty();
  return !has_usual_form_ && could_start_message(text, after_empty_line);
}

bool MboxReader::message_ends_after(std::size_t length) {
  if (length > kMaxStoredMegabytes << 20) return false;
  std::string_view bytes = input_.peek(length + kLookahead);
  if (bytes.size() < length) return false;
  bytes.remove_prefix(length);
  const std::size_t next = bytes.substr(0, 4).find_first_not_of("\r\n");
  return next == std::string_view::npos ? bytes.size() < 4
                                        : starts_message(bytes.substr(next), true);
}

std::optional<std::string> MboxReader::next() {
  if (input_.peek(1).empty()) return std::nullopt;
  do {
    input_.skip(peek_line(input_).size());
  } while (input_.peek(kLookahead).starts_with(">From "));

  may_hold_another_ = false;
  bool after_empty_line = false;
  std::string message;
  bool in_headers = true;
  std::size_t declared_length = 0;
  std::size_t vouched_for = 0;
  std::size_t separator = 0;
  while (vouched_for > 0 || !starts_message(input_.peek(kLookahead), after_empty_line)) {
    may_hold_another_ |=
        vouched_for == 0 && could_start_message(input_.peek(kLookahead), after_empty_line);
    const std::string_view line = peek_line(input_);
    if (line.empty()) break;
    after_empty_line = is_empty_line(line);
    message += unquote(line);
    input_.require_within_limit(message.size());
    input_.skip(line.size());
    separator = is_empty_line(line) && !in_headers && vouched_for == 0 ? line.size() : 0;
    vouched_for -= std::min(vouched_for, line.size());

    if (in_headers && equals_ignoring_case(header_name_in(line), "content-length")) {
      const std::string_view digits = trim(line.substr(line.find(':') + 1));
      std::from_chars(digits.begin(), digits.end(), declared_length);
    } else if (in_headers && is_empty_line(line)) {
      in_headers = false;
      if (message_ends_after(declared_length)) vouched_for = declared_length;
    }
  }
  message.resize(message.size() - separator);
  return message;
}

}  // namespace riddle
