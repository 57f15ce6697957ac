#include "mail/fields/received.h"

#include <arpa/inet.h>

#include <algorithm>

#include "base/strings.h"
#include "mail/fields/domain.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxRead = 2048;

constexpr ByteSet kInClauseWord([](char c) {
  return is_ascii(c) && c > ' ' && !is_one_of(c, "()[]<>=,");
});
constexpr ByteSet kInHostName([](char c) { return is_alnum(c) || is_one_of(c, ".-_"); });

std::string_view take_clause_word(std::string_view& text) {
  while (!text.empty() && !kInClauseWord.has(text.front())) text.remove_prefix(1);
  const std::string_view word = text.substr(0, kInClauseWord.span(text));
  text.remove_prefix(word.size());
  return word;
}

bool is_address(std::string_view word) {
  in6_addr ignored{};
  if (word.empty() || (!is_digit(word.back()) && !contains(word, ":"))) return false;
  return ::inet_pton(contains(word, ":") ? AF_INET6 : AF_INET, std::string(word).c_str(),
                     &ignored) == 1;
}

void add_to_sender(std::string_view word, Hop& hop) {
  // An ident name may stand before the host.
  word.remove_prefix(word.rfind('@') + 1);
  if (word.starts_with("ipv6:")) word.remove_prefix(5);
  if (is_address(word)) {
    hop.from_address = word;
  } else if (is_host_name(word)) {
    hop.from_names.emplace_back(word);
  }
}

Hop read_hop(std::string_view value, bool only_sender) {
  const std::string text = lower(value.substr(0, std::min(value.rfind(';'), kMaxRead)));
  std::string_view rest = text;
  Hop hop;
  bool in_from = false;
  for (std::string_view word; !(word = take_clause_word(rest)).empty();) {
    // Postfix goes on to describe the TLS session and the login.
    if (word == "by" || word == "using" || word == "authenticated" || word == "with")
      in_from = false;
    if (word == "from" && word.begin() == text.data()) {
      in_from = true;
      continue;
    }
    if (only_sender && !in_from) break;
    if (word == "by" && hop.by.empty()) hop.by = take_clause_word(rest);
    if (word == "for" && hop.recipient.empty()) hop.recipient = take_clause_word(rest);
    if (in_from) add_to_sender(word, hop);
  }
  return hop;
}

}  // namespace

bool is_host_name(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  return contains(name, ".") && is_alnum(name.front()) && is_alpha(name.back()) &&
         kInHostName.span(name) == name.size();
}

Hop parse_received(std::string_view value) { return read_hop(value, false); }

void emit_relay_name(std::string_view name, FieldSink& sink) {
  if (sink.wants_part_of(FieldKind::relay_domain, name) && is_host_name(name)) {
    sink.text(FieldKind::relay_domain, registered_domain(spellings_of(name).ascii));
  }
}

void emit_relay_address(std::string_view address, FieldSink& sink) {
  if (is_address(address)) sink.text(FieldKind::relay_ip, address);
}

void emit_relays(std::string_view received, FieldSink& sink) {
  if (!sink.wants(FieldKind::relay_domain) && !sink.wants(FieldKind::relay_ip)) return;
  const Hop hop = read_hop(received, true);
  for (const std::string& name : hop.from_names) emit_relay_name(name, sink);
  if (!hop.from_address.empty()) sink.text(FieldKind::relay_ip, hop.from_address);
}

}  // namespace riddle
