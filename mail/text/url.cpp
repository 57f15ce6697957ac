#include "mail/text/url.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/text/charset.h"

namespace riddle {
namespace {

// A redirector may lead to a redirector, and each encodes the next link once more.
constexpr int kMaxEncodings = 4;

constexpr ByteSet kInAuthority([](char c) { return !is_one_of(c, "/\\?#"); });
constexpr ByteSet kInHost([](char c) {
  return !is_ascii(c) || is_alnum(c) || is_one_of(c, ".-_");
});
constexpr ByteSet kInScheme([](char c) { return is_alnum(c) || is_one_of(c, "+-."); });
constexpr ByteSet kPlainInPath([](char c) { return !is_one_of(c, "%:="); });
constexpr ByteSet kMayStartLink([](char c) { return is_one_of(c, "hHfF/w"); });
constexpr ByteSet kSlash([](char c) { return c == '/' || c == '\\'; });

// Browsers read `0x7f.1` and `2130706433` as IPv4 addresses.
std::string canonical_address(std::string host) {
  in_addr address{};
  if (host.empty() || !is_digit(host.front()) || ::inet_aton(host.c_str(), &address) == 0) {
    return host;
  }
  std::array<char, INET_ADDRSTRLEN> dotted{};
  return ::inet_ntop(AF_INET, &address, dotted.data(), dotted.size());
}

// `bad.example:8080/` has a port, and no scheme.
bool has_other_scheme(std::string_view url) {
  const std::string_view name = url.substr(0, kInScheme.span(url));
  return url.substr(name.size()).starts_with(':') && !contains(name, ".");
}

// Where the user name or the host starts.
std::size_t start_of_authority(std::string_view url) {
  const std::size_t scheme = scheme_length(url);
  return scheme + kSlash.span(url.substr(scheme));
}

std::size_t end_of_authority(std::string_view url) {
  const std::size_t start = start_of_authority(url);
  return start + kInAuthority.span(url.substr(start));
}

// Where the next link starts in the path or query of another.
std::size_t find_inner_link(std::string_view text, std::size_t from) {
  for (std::size_t at = from; at < text.size(); ++at) {
    if (!kMayStartLink.has(text[at])) continue;
    const std::string_view rest = text.substr(at);
    const std::size_t scheme = scheme_length(rest);
    if (scheme > 0 && kSlash.span(rest.substr(scheme, 1)) > 0) return at;
    const bool is_value = at > 0 && text[at - 1] == '=';
    if (is_value && (rest.starts_with("//") || rest.starts_with("www."))) return at;
  }
  return text.size();
}

}  // namespace

std::size_t scheme_length(std::string_view text) {
  const auto starts_with = [&](std::string_view scheme) {
    return text.size() >= scheme.size() && text[scheme.size() - 1] == ':' &&
           equals_ignoring_case(text.substr(0, scheme.size()), scheme);
  };
  if (starts_with("http:")) return 5;
  if (starts_with("https:")) return 6;
  return starts_with("ftp:") ? 4 : 0;
}

std::string_view from_host_on(std::string_view url) {
  url.remove_prefix(start_of_authority(url));
  return url.substr(url.substr(0, kInAuthority.span(url)).rfind('@') + 1);
}

std::string host_of(std::string_view url) {
  if (scheme_length(url) == 0 && has_other_scheme(url)) return {};
  url = from_host_on(url);
  url = url.substr(0, kInAuthority.span(url));
  if (url.starts_with('[')) return lower(url.substr(0, url.find(']') + 1));

  const bool is_plain = is_ascii(url) && !contains(url, "%");
  std::string host = is_plain ? std::string(url) : valid_utf8(percent_decode(url));
  // No name has an empty label, or ends in these marks; they belong to the sentence.
  host.resize(std::min(kInHost.span(host), host.find("..", host.find_first_not_of('.'))));
  host.resize(host.find_last_not_of("._-") + 1);
  return canonical_address(std::move(host));
}

bool could_be_domain(std::string_view host) {
  const std::size_t dot = host.rfind('.');
  if (dot == std::string_view::npos || host.front() == '.') return false;
  const std::string_view last = host.substr(dot + 1);
  const auto is_letter = [](char c) { return is_alpha(c) || !is_ascii(c); };
  return last.size() > 1 && kInHost.span(host) == host.size() &&
         (std::ranges::all_of(last, is_letter) || equals_ignoring_case(last.substr(0, 4), "xn--"));
}

bool is_relative(std::string_view url) {
  return scheme_length(url) == 0 && !has_other_scheme(url) && kSlash.span(url.substr(0, 2)) < 2;
}

std::string resolve(std::string_view relative, std::string_view base) {
  const std::size_t root = end_of_authority(base);
  std::string_view path = base.substr(root, base.find_first_of("?#", root) - root);
  std::string link(base.substr(0, root));
  if (relative.starts_with('?')) return link.append(path).append(relative);
  path = kSlash.span(relative) > 0 ? "" : path.substr(0, path.rfind('/'));
  relative.remove_prefix(kSlash.span(relative));
  while (relative.starts_with("./") || relative.starts_with("../")) {
    if (relative.starts_with("../")) path = path.substr(0, path.rfind('/'));
    relative.remove_prefix(relative.find('/') + 1);
  }
  return link.append(path).append("/").append(relative);
}

std::vector<std::string> links_inside(std::string_view url) {
  url.remove_prefix(end_of_authority(url));
  std::vector<std::string> links;
  if (kPlainInPath.span(url) == url.size()) return links;
  std::string text(url);
  for (int round = 0; round < kMaxEncodings && contains(text, "%"); ++round) {
    text = percent_decode(text);
  }
  for (std::size_t at = find_inner_link(text, 0); at < text.size();) {
    const std::size_t next = find_inner_link(text, at + 1);
    const std::string_view link = std::string_view(text).substr(at, next - at);
    links.push_back(valid_utf8(link.substr(0, link.find('&'))));
    at = next;
  }
  return links;
}

}  // namespace riddle
