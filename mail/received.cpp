#include "mail/received.h"

#include <arpa/inet.h>

#include <algorithm>

#include "base/strings.h"
#include "mail/domain.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxRead = 2048;

bool ends_word(char c) {
  return c <= ' ' || c == '(' || c == ')' || c == '[' || c == ']' || c == '<' || c == '>' ||
         c == '=' || c == ',';
}

std::string_view take_word(std::string_view& text) {
  const auto* start = std::ranges::find_if_not(text, ends_word);
  const auto* end = std::find_if(start, text.end(), ends_word);
  text = {end, text.end()};
  return {start, end};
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

}  // namespace

bool is_host_name(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  const auto in_name = [](char c) { return is_alnum(c) || c == '.' || c == '-' || c == '_'; };
  return contains(name, ".") && is_alnum(name.front()) && is_alpha(name.back()) &&
         std::ranges::all_of(name, in_name);
}

Hop parse_received(std::string_view value) {
  const std::string text = lower(value.substr(0, std::min(value.rfind(';'), kMaxRead)));
  std::string_view rest = text;
  Hop hop;
  bool in_from = false;
  for (std::string_view word; !(word = take_word(rest)).empty();) {
    if (word == "by" && hop.by.empty()) hop.by = take_word(rest);
    if (word == "for" && hop.recipient.empty()) hop.recipient = take_word(rest);
    // Postfix goes on to describe the TLS session and the login.
    if (word == "by" || word == "using" || word == "authenticated" || word == "with")
      in_from = false;
    if (in_from) add_to_sender(word, hop);
    if (word == "from" && word.begin() == text.data()) in_from = true;
  }
  return hop;
}

void emit_relay_name(std::string_view name, FieldSink& sink) {
  if (is_host_name(name) && sink.wants(FieldKind::relay_domain)) {
    sink.text(FieldKind::relay_domain, registered_domain(spellings_of(name).ascii));
  }
}

void emit_relay_address(std::string_view address, FieldSink& sink) {
  if (is_address(address)) sink.text(FieldKind::relay_ip, address);
}

void emit_relays(std::string_view received, FieldSink& sink) {
  if (!sink.wants(FieldKind::relay_domain) && !sink.wants(FieldKind::relay_ip)) return;
  const Hop hop = parse_received(received);
  for (const std::string& name : hop.from_names) emit_relay_name(name, sink);
  emit_relay_address(hop.from_address, sink);
}

}  // namespace riddle
