#include "mail/url.h"

#include <arpa/inet.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/charset.h"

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

bool ends_link(int character) {
  if (character < 0x80) {
    const auto c = static_cast<char>(character);
    return !is_graphic(c) || c == '<' || c == '>' || c == '"';
  }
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
  url = url.substr(0, url.find_first_of("/\\?#"));
  url.remove_prefix(url.rfind('@') + 1);
  if (url.starts_with('[')) return lower(url.substr(0, url.find(']') + 1));

  std::string host = valid_utf8(percent_decode(url));
  const auto in_name = [](char c) { return !is_ascii(c) || is_alnum(c) || is_one_of(c, ".-_"); };
  host.erase(std::ranges::find_if_not(host, in_name), host.end());
  return canonical_address(std::move(host));
}

void UrlFinder::feed(std::string_view text) {
  while (!text.empty()) text.remove_prefix(url_.empty() ? find_start(text) : collect(text));
}

std::size_t UrlFinder::find_start(std::string_view text) {
  std::uint64_t recent = recent_;
  std::size_t used = 0;
  while (used < text.size()) {
    recent = recent << 8 | static_cast<unsigned char>(text[used++]);
    // Setting bit 5 turns a capital into its small letter.
    const std::uint64_t last_two = (recent & 0xffff) | 0x2000;
    if (last_two != ('p' << 8 | ':') && last_two != ('s' << 8 | ':') &&
        last_two != ('w' << 8 | '.')) {
      continue;
    }
    for (std::size_t i = start_length(recent); i-- > 0;) url_ += static_cast<char>(recent >> 8 * i);
    if (!url_.empty()) break;
  }
  recent_ = recent;
  return used;
}

std::size_t UrlFinder::collect(std::string_view text) {
  for (std::size_t used = 0; used < text.size();) {
    std::size_t next = used + 1;
    const int character = is_ascii(text[used]) ? text[used] : next_character(text, next = used);
    if (ends_link(character) || url_.size() + next - used > kMaxUrlLength) {
      finish();
      return used;
    }
    while (used < next) url_ += text[used++];
  }
  return text.size();
}

void UrlFinder::finish() {
  const std::string_view url = without_closing_punctuation(url_);
  const bool bare = !url.empty() && to_lower(url.front()) == 'w';
  if (bare ? url.size() > 4 : contains(url.substr(0, 8), "://")) found_(url);
  url_.clear();
  recent_ = 0;
}

}  // namespace riddle
