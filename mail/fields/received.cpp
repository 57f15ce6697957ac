#include "mail/fields/received.h"

#include <arpa/inet.h>

#include <algorithm>

#include "base/strings.h"
#include "mail/fields/domain.h"

namespace riddle {
namespace {

constexpr ByteSet kInClauseWord([](char c) {
  return is_ascii(c) && c > ' ' && !is_one_of(c, "()[]<>=,");
});
constexpr ByteSet kInClaim([](char c) { return !is_blank(c) && c != '(' && c != ')'; });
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

// An ident name may stand before a host, and a port after an address.
std::string_view host_in(std::string_view word) {
  if (contains(word, "@")) word.remove_prefix(word.rfind('@') + 1);
  if (!contains(word, ":")) return word;
  take_prefix(word, "ipv6:");
  return std::ranges::count(word, ':') == 1 ? word.substr(0, word.find(':')) : word;
}

// Takes what the client may have chosen, which can look like any keyword or address.
std::string_view take_claim(std::string_view& text) {
  take_prefix(text, "=");
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  const std::string_view claim = text.substr(0, kInClaim.span(text));
  text.remove_prefix(claim.size());
  return claim;
}

// Returns the word that ends the clause.
std::string_view read_from_clause(std::string_view& rest, Hop& hop) {
  const auto add = [&](std::string_view host) {
    if (is_address(host)) hop.from_address = host;
    if (is_host_name(host)) hop.from_names.emplace_back(host);
  };
  // This is the HELO, unless the server names that later. Its own findings follow, and win.
  std::string_view first = take_claim(rest);
  if (first == "by" && !trim(rest).starts_with('(')) return first;
  while (!first.empty()) add(host_in(take_clause_word(first)));
  while (true) {
    const std::string_view word = take_clause_word(rest);
    // Postfix goes on to describe the TLS session and the login.
    if (word.empty() || word == "by" || word == "using" || word == "authenticated" ||
        word == "with")
      return word;
    if (word == "helo" || word == "ehlo" || word == "lhlo") {
      if (const std::string_view helo = take_claim(rest); is_host_name(helo)) add(helo);
    } else if (word == "ident") {
      take_claim(rest);
    } else {
      add(host_in(word));
    }
  }
}

Hop read_hop(std::string_view value, bool only_sender) {
  const std::string text = lower(value.substr(0, value.rfind(';')));
  std::string_view rest = text;
  Hop hop;
  std::string_view word = take_clause_word(rest);
  if (word == "from" && word.begin() == text.data()) word = read_from_clause(rest, hop);
  for (; !only_sender && !word.empty(); word = take_clause_word(rest)) {
    if (word == "by" && hop.by.empty()) hop.by = take_clause_word(rest);
    if (word == "for" && hop.recipient.empty()) hop.recipient = take_clause_word(rest);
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
