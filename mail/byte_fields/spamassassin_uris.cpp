#include "mail/byte_fields/spamassassin_uris.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/net/network.h"
#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxUris = 10'000;
constexpr std::size_t kMaxUriBytes = 8192;
constexpr std::size_t kMaxRedirects = 5;

constexpr ByteSet kInBareHost([](char c) { return is_alnum(c) || is_one_of(c, "._-"); });

bool has_prefix(std::string_view text, std::string_view prefix) {
  return equals_ignoring_case(text.substr(0, prefix.size()), prefix);
}

bool is_real_host(std::string_view host) {
  return contains(host, ".") && (has_known_suffix(host) || parse_network(host));
}

// What to put before text that starts like a link. Null if it does not.
const char* scheme_for(std::string_view text) {
  if (const std::size_t length = scheme_length(text); length > 0)
    return text.substr(length).starts_with("//") ? "" : nullptr;
  if (has_prefix(text, "ftp.")) return "ftp://";
  if (!has_prefix(text, "www")) return nullptr;
  return text.substr(3, 3).find_first_not_of("0123456789") == text.substr(3).find('.') &&
                 contains(text, ".")
             ? "http://"
             : nullptr;
}

bool names_scheme(std::string_view uri) {
  const std::size_t length = kInBareHost.span(uri);
  return uri.substr(length).starts_with(':') && !contains(uri.substr(0, length), ".");
}

// Printable characters lose their escapes, and all others get one.
std::string with_plain_escapes(std::string_view uri) {
  std::string plain;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const std::string decoded = uri[i] == '%' ? percent_decode(uri.substr(i, 3)) : "";
    if (decoded.size() == 1 && i + 2 < uri.size()) {
      plain += is_graphic(decoded.front()) ? decoded : uri.substr(i, 3);
      i += 2;
    } else if (is_graphic(uri[i]) && !is_one_of(uri[i], "\"%<>")) {
      plain += uri[i];
    } else {
      plain += fmt::format("%{:02x}", static_cast<unsigned char>(uri[i]));
    }
  }
  return plain;
}

std::string tidied(std::string uri) {
  std::ranges::replace(uri, '\\', '/');
  if (percent_decode(uri) != uri) uri = with_plain_escapes(uri);
  if (!names_scheme(uri)) uri.insert(0, has_prefix(uri, "ftp.") ? "ftp://" : "http://");
  const std::size_t scheme = scheme_length(uri);
  if (scheme == 0) return uri;
  while (!std::string_view(uri).substr(scheme).starts_with("//")) uri.insert(scheme, "/");
  const std::size_t path = uri.find_first_of("/?#", scheme + 2);
  if (path != std::string::npos && uri[path] != '/') uri.insert(path, "/");
  return uri;
}

}  // namespace

void SpamAssassinUris::add(std::string_view uri) {
  std::string next(uri.substr(0, kMaxUriBytes));
  std::erase_if(next, [](char c) { return c == '\n' || c == '\r'; });
  for (std::size_t i = 0; i < kMaxRedirects && !next.empty(); ++i) next = add_forms(next);
}

std::string SpamAssassinUris::add_forms(std::string_view uri) {
  const bool is_local = is_one_of(uri.front(), "#?&/") && !uri.starts_with("//");
  if (!emit(uri) || uri.size() == 1 || is_local) return {};
  if (has_prefix(uri, "mailto:") || uri.find('@') < uri.find(':')) {
    emit(uri.substr(0, uri.find_first_of("?&", uri.find('@'))));
    return {};
  }
  const std::string link = tidied(std::string(uri));
  emit(link);
  const std::size_t scheme = scheme_length(link);
  if (scheme == 0) return {};
  // The host as a browser reads it: without a user name, and an IP address in its usual form.
  const std::string_view from_host = from_host_on(link);
  const std::size_t host_length = std::min(from_host.find_first_of(":/?#"), from_host.size());
  const std::string host = spellings_of(host_of(link)).ascii;
  const std::string rest(from_host.substr(host_length));
  emit_domain(FieldKind::sa_uri_domain, host, sink_);
  const bool has_user = from_host.size() < link.size() - scheme - 2;
  if (!host.empty() && (has_user || !equals_ignoring_case(host, from_host.substr(0, host_length))))
    emit(link.substr(0, scheme + 2) + host + rest);
  for (std::size_t at = 0; at < rest.size(); ++at) {
    if (has_prefix(std::string_view(rest).substr(at), "http") &&
        scheme_length(std::string_view(rest).substr(at)) > 0) {
      const std::string inner = rest.substr(at, rest.find_first_of("&#", at) - at);
      return contains(inner, ".") ? inner : "";
    }
  }
  return {};
}

void SpamAssassinUris::find_in(std::string_view paragraph) {
  static constexpr ByteSet kInLink(
      [](char c) { return !is_space(c) && !is_one_of(c, "<>\"`{}[]|\x1b"); });
  while (!paragraph.empty() && seen_.size() < kMaxUris) {
    const std::string_view word = paragraph.substr(0, kInLink.span(paragraph));
    if (std::min(word.find('.'), word.find(':')) < word.size() - 1) find_in_word(word);
    paragraph.remove_prefix(std::min(word.size() + 1, paragraph.size()));
  }
}

// Of a link, an address and a host, the one that starts first counts.
void SpamAssassinUris::find_in_word(std::string_view word) {
  const std::size_t at_sign = word.find('@');
  const std::size_t local = at_sign == std::string_view::npos
                                ? word.size()
                                : word.substr(0, at_sign).find_last_of(",('") + 1;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const std::string_view rest = word.substr(at);
    if (!is_alnum(rest.front()) || (at > 0 && is_alnum(word[at - 1]))) continue;
    if (const char* scheme = scheme_for(rest)) return add_from_text(scheme, rest);
    if (at >= local && at < at_sign) {
      const std::string_view address = rest.substr(0, rest.find_first_of(",('"));
      add_from_text(has_prefix(rest, "mailto:") ? "" : "mailto:", address);
      return find_in_word(rest.substr(address.size()));
    }
    if (at > 0 && kInBareHost.has(word[at - 1])) continue;
    const std::string_view host = rest.substr(0, kInBareHost.span(rest));
    std::string_view after = rest.substr(host.size());
    if (after.size() > 1 && after.front() == ':' && is_digit(after[1]))
      after.remove_prefix(std::min(after.find_first_not_of("0123456789", 1), after.size()));
    const std::string_view name = host.substr(0, host.size() - (host.ends_with('.') ? 1 : 0));
    if ((after.empty() || after.starts_with('/')) && contains(name, ".") &&
        has_known_suffix(name)) {
      return add_from_text("http://", rest);
    }
  }
}

void SpamAssassinUris::add_from_text(std::string_view scheme, std::string_view text) {
  if (text.find(')') < text.find('(')) text = text.substr(0, text.find(')'));
  text = text.substr(0, text.find_last_not_of("-~!@#^&*()_+=:;'?,.") + 1);
  const std::string uri = std::string(scheme) + std::string(text);
  std::string_view mailbox = text.substr(0, text.find_first_of("?&", text.find('@')));
  mailbox.remove_prefix(mailbox.rfind('@') + 1);
  if (is_real_host(has_prefix(uri, "mailto:") ? std::string(mailbox) : host_of(uri))) add(uri);
}

bool SpamAssassinUris::emit(std::string_view uri) {
  if (seen_.size() == kMaxUris || !seen_.insert(std::hash<std::string_view>()(uri)).second)
    return false;
  sink_.text(FieldKind::sa_uri, uri);
  return true;
}

}  // namespace riddle
