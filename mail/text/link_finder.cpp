#include "mail/text/link_finder.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "base/net/network.h"
#include "base/strings.h"
#include "mail/text/byte_loops.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr std::size_t kNoLink = std::string_view::npos;
constexpr std::size_t kMaxBareHostBytes = 260;

constexpr ByteSet kAsciiInLink([](char c) { return is_graphic(c) && !is_one_of(c, "<>\""); });
constexpr ByteSet kMayBeInLink([](char c) { return kAsciiInLink.has(c) || !is_ascii(c); });
constexpr ByteSet kAsciiInBareHost([](char c) { return is_alnum(c) || is_one_of(c, ".-_"); });
// Marks that may stand between two links.
constexpr ByteSet kUneventful([](char c) {
  return kAsciiInLink.has(c) && !is_one_of(c, ",;|([{'");
});

UScriptCode script_of(int character) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(character, &status);
}

// A link in such text has no spaces around it.
bool runs_on(int character) {
  return uscript_breaksBetweenLetters(script_of(character)) != 0 ||
         script_of(character) == USCRIPT_HANGUL;
}

// Whether a browser could read the character as part of an ASCII label.
bool may_continue_ascii_label(int character) {
  const UScriptCode script = script_of(character);
  if (script == USCRIPT_LATIN || script == USCRIPT_INHERITED) return true;
  return script == USCRIPT_COMMON &&
         (u_isUAlphabetic(character) != 0 ||
          (U_GET_GC_MASK(character) & (U_GC_N_MASK | U_GC_CF_MASK)) != 0);
}

// Where the run of characters that a host can have begins, which ends at `end`.
std::size_t start_of_host(std::string_view text, std::size_t end) {
  const std::size_t least = end - std::min(end, kMaxBareHostBytes);
  std::size_t start = end;
  while (start > least) {
    std::size_t before = start - 1;
    if (!kAsciiInBareHost.has(text[before])) {
      if (is_ascii(text[before])) break;
      while (before > 0 && is_utf8_tail(text[before])) --before;
      std::size_t next = before;
      const int character = next_character(text, next);
      if (u_isalnum(character) == 0 || runs_on(character)) break;
    } else if (text[before] == '.' && start < end && text[start] == '.') {
      break;
    }
    start = before;
  }
  while (start < end && is_one_of(text[start], ".-_")) ++start;
  return start;
}

// Not after these, where it is part of an address or a file's path.
bool may_start_at(std::string_view text, std::size_t start) {
  return start == 0 || !(is_one_of(text[start - 1], "@/\\") || is_alnum(text[start - 1]));
}

std::size_t start_before_slash(std::string_view text, std::size_t slash) {
  const std::string_view path = text.substr(slash + 1);
  if (path.starts_with('/')) {
    for (const std::size_t length : {6, 5, 4}) {
      if (slash >= length && scheme_length(text.substr(slash - length)) == length)
        return slash - length;
    }
  }
  std::size_t end = slash;
  while (end > 0 && slash - end < 5 && is_digit(text[end - 1])) --end;
  end = end > 0 && end < slash && text[end - 1] == ':' ? end - 1 : slash;
  const std::size_t start = start_of_host(text, end);
  const std::string_view host = text.substr(start, end - start);
  if (!may_start_at(text, start) || !contains(host, ".")) return kNoLink;
  // With a digit after it, an address is a CIDR block.
  const bool is_address = !path.empty() && is_alpha(path.front()) && parse_network(host);
  return is_address || could_be_domain(host) ? start : kNoLink;
}

std::size_t start_before_dot(std::string_view text, std::size_t dot) {
  if (dot < 3 || !equals_ignoring_case(text.substr(dot - 3, 3), "www")) return kNoLink;
  const std::size_t start = dot - 3;
  const bool is_free = start == 0 || (text[start - 1] != '@' && !is_alnum(text[start - 1]));
  // In `my-www.example.org` it is part of a longer name.
  const bool is_joined = start > 1 && is_one_of(text[start - 1], ".-") && is_alnum(text[start - 2]);
  return is_free && !is_joined ? start : kNoLink;
}

bool ends_link(int character) {
  return (U_GET_GC_MASK(character) & (U_GC_Z_MASK | U_GC_P_MASK | U_GC_CC_MASK)) != 0;
}

// Whether words or a picture follow the host with no space: `www.example.com查看`. `host` is what
// stands before the character, and `rest` what follows it.
bool ends_host(std::string_view host, int character, std::string_view rest) {
  if (equals_ignoring_case(host.substr(0, 4), "www.")) host.remove_prefix(4);
  if (!is_ascii(host.substr(host.rfind('.') + 1)) || may_continue_ascii_label(character))
    return false;
  if (!could_be_domain(host) && !parse_network(host)) return false;
  rest = rest.substr(0, kMaxBareHostBytes);
  const std::size_t mark =
      std::ranges::find_if(rest, [](char c) { return is_ascii(c) && !is_alnum(c); }) - rest.begin();
  const bool is_last_label =
      mark + 1 >= rest.size() || rest[mark] != '.' || !is_alpha(rest[mark + 1]);
  return is_last_label || runs_on(character);
}

// Whether another link follows the mark that `rest` starts with: `[http://a](http://b)`.
bool separates_links(std::string_view rest) {
  return scheme_length(rest.substr(1)) > 0 || equals_ignoring_case(rest.substr(1, 4), "www.");
}

std::size_t length_of_link(std::string_view text) {
  const std::size_t scheme = scheme_length(text);
  const std::size_t host = scheme == 0 ? 0 : scheme + 2;
  std::size_t end = 0;
  while ((end += kUneventful.span(text.substr(end))) < text.size()) {
    std::size_t next = end + 1;
    if (is_ascii(text[end])) {
      const bool closes_label = text[end] == '(' && text[end - 1] == ']';
      if (!kAsciiInLink.has(text[end]) || closes_label || separates_links(text.substr(end))) break;
    } else {
      const int character = next_character(text, next = end);
      const bool in_host = end - host <= kMaxBareHostBytes;
      if (ends_link(character) ||
          (in_host && ends_host(text.substr(host, end - host), character, text.substr(next))))
        break;
    }
    end = next;
  }
  return end;
}

// Leaves out the punctuation of the sentence around a link, but not a bracket that it opened.
std::string_view without_closing_punctuation(std::string_view url) {
  const bool opens_round = contains(url, "(");
  const bool opens_square = contains(url, "[");
  while (!url.empty() &&
         (is_one_of(url.back(), ".,;:!?'*}") || (url.back() == ')' && !opens_round) ||
          (url.back() == ']' && !opens_square))) {
    url.remove_suffix(1);
  }
  return url;
}

}  // namespace

void LinkFinder::feed(std::string_view text) {
  if (!held_.empty()) {
    const std::size_t length = kMayBeInLink.span(text);
    const std::string_view taken = truncate(text.substr(0, length), kMaxLinkBytes - held_.size());
    held_ += taken;
    text.remove_prefix(taken.size());
    if (text.empty()) return;
    finish();
  }
  std::size_t settled = text.size();
  while (settled > 0 && kMayBeInLink.has(text[settled - 1])) --settled;
  search(text.substr(0, settled));
  held_ = text.substr(settled);
}

void LinkFinder::finish() {
  search(held_);
  held_.clear();
}

void LinkFinder::search(std::string_view text) const {
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t mark = from + fastest_loops().find_link_mark(text.substr(from));
    if (mark == text.size()) return;
    const std::size_t start =
        text[mark] == '/' ? start_before_slash(text, mark) : start_before_dot(text, mark);
    from = mark;
    if (start == kNoLink) continue;
    const std::string_view link = text.substr(start, length_of_link(text.substr(start)));
    const std::string_view kept = without_closing_punctuation(link);
    if (kept.size() > 4) found_(kept);
    text.remove_prefix(start + link.size());
    from = 0;
  }
}

}  // namespace riddle
