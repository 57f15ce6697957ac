#include "mail/text/url.h"

#include <arpa/inet.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/text/byte_loops.h"
#include "mail/text/charset.h"

namespace riddle {
namespace {

constexpr auto kStarts = std::to_array<std::string_view>({"https:", "http:", "ftp:", "www."});

// How many of the `recent` bytes are the start of a link.
std::size_t start_length(std::uint64_t recent) {
  const auto back = [&](std::size_t count) { return static_cast<char>(recent >> (8 * count)); };
  for (const std::string_view start : kStarts) {
    std::size_t same = 0;
    while (same < start.size() && to_lower(back(same)) == start[start.size() - 1 - same]) ++same;
    if (same < start.size()) continue;
    const bool inside_name = is_alnum(back(same)) || is_one_of(back(same), "@.-");
    return start == "www." && inside_name ? 0 : same;
  }
  return 0;
}

constexpr ByteSet kAsciiInLink([](char c) { return is_graphic(c) && !is_one_of(c, "<>\""); });
constexpr ByteSet kInAuthority([](char c) { return !is_one_of(c, "/\\?#"); });
constexpr ByteSet kInHost([](char c) {
  return !is_ascii(c) || is_alnum(c) || is_one_of(c, ".-_");
});

bool ends_link(int character) {
  return (U_GET_GC_MASK(character) & (U_GC_Z_MASK | U_GC_P_MASK | U_GC_CC_MASK)) != 0;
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

// Browsers read `0x7f.1` and `2130706433` as IPv4 addresses.
std::string canonical_address(std::string host) {
  in_addr address{};
  if (host.empty() || !is_digit(host.front()) || ::inet_aton(host.c_str(), &address) == 0) {
    return host;
  }
  std::array<char, INET_ADDRSTRLEN> dotted{};
  return ::inet_ntop(AF_INET, &address, dotted.data(), dotted.size());
}

}  // namespace

std::string host_of(std::string_view url) {
  const auto starts = [&](std::string_view start) {
    return equals_ignoring_case(url.substr(0, start.size()), start);
  };
  if (starts("http:") || starts("https:") || starts("ftp:")) {
    url.remove_prefix(url.find(':') + 1);
  } else if (!starts("www.") && !starts("//")) {
    return {};
  }
  url.remove_prefix(std::min(url.find_first_not_of("/\\"), url.size()));
  url = url.substr(0, kInAuthority.span(url));
  url.remove_prefix(url.rfind('@') + 1);
  if (url.starts_with('[')) return lower(url.substr(0, url.find(']') + 1));

  const bool is_plain = is_ascii(url) && !contains(url, "%");
  std::string host = is_plain ? std::string(url) : valid_utf8(percent_decode(url));
  host.resize(kInHost.span(host));
  return canonical_address(std::move(host));
}

void UrlFinder::feed(std::string_view text) {
  while (!text.empty()) text.remove_prefix(url_.empty() ? find_start(text) : collect(text));
}

std::size_t UrlFinder::find_start(std::string_view text) {
  // The first byte may complete a start that the last piece began.
  const bool at_mark = text.front() == ':' || text.front() == '.';
  const std::size_t used =
      at_mark ? 1 : std::min(fastest_loops().find_link_mark(text) + 1, text.size());
  for (std::size_t i = used - std::min(used, sizeof recent_); i < used; ++i) {
    recent_ = recent_ << 8 | static_cast<unsigned char>(text[i]);
  }
  for (std::size_t i = start_length(recent_); i-- > 0;) url_ += static_cast<char>(recent_ >> 8 * i);
  return used;
}

std::size_t UrlFinder::collect(std::string_view text) {
  const std::size_t room = kMaxUrlLength - url_.size();
  std::size_t used = 0;
  while ((used += kAsciiInLink.span(text.substr(used, room - used))) < text.size()) {
    std::size_t next = used;
    if (is_ascii(text[used]) || ends_link(next_character(text, next)) || next > room) break;
    used = next;
  }
  url_ += text.substr(0, used);
  if (used < text.size()) finish();
  return used;
}

void UrlFinder::finish() {
  const std::string_view url = without_closing_punctuation(url_);
  const bool bare = !url.empty() && to_lower(url.front()) == 'w';
  if (bare ? url.size() > 4 : contains(url.substr(0, 8), "://")) found_(url);
  url_.clear();
  recent_ = 0;
}

}  // namespace riddle
