#include "mail/byte_fields/spamassassin_relays.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/strings.h"

namespace riddle {
namespace {

constexpr auto kNowhere = std::string_view::npos;

struct Relay {
  std::string ip;
  std::string rdns;
  std::string helo;
  std::string by;
  std::string ident;
  std::string envelope_sender;
  std::string id;
  std::string auth;
};

std::string_view word_after(std::string_view text, std::string_view mark, const char* ends = " ") {
  const std::size_t at = text.find(mark);
  if (at == kNowhere) return {};
  text.remove_prefix(at + mark.size());
  take_prefix(text, "<");
  return text.substr(0, text.find_first_of(ends));
}

// A port may follow it.
std::string_view address_in(std::string_view word) {
  if (equals_ignoring_case(word.substr(0, 5), "ipv6:")) word.remove_prefix(5);
  if (word.starts_with("::ffff:") && contains(word, ".")) word.remove_prefix(7);
  if (std::ranges::count(word, ':') == 1) word = word.substr(0, word.find(':'));
  const bool may_be = !word.empty() && (is_digit(word.front()) || contains(word, ":"));
  return may_be && !contains(word, "/") && parse_network(word) ? word : "";
}

// The first word may be the client's claim, so an address after it wins.
std::string_view client_address_in(std::string_view clause) {
  std::string_view found;
  std::string_view last_word;
  for (const std::string_view word : words_between(clause, " ()[]<>@,=")) {
    const bool is_claim = equals_ignoring_case(last_word, "helo") || last_word == "EHLO";
    last_word = word;
    if (is_claim || address_in(word).empty()) continue;
    found = address_in(word);
    if (static_cast<std::size_t>(word.begin() - clause.begin()) > clause.find(' ')) break;
  }
  return found;
}

// Sendmail and Postfix write `HELO (NAME [ADDRESS])`. Exim and qmail put the name first.
void read_names(std::string_view clause, std::string_view address, std::string_view line,
                Relay& relay) {
  const std::string_view first = clause.substr(0, clause.find_first_of(" ("));
  // A client with no name may have its address in that place too.
  const std::string_view before = clause.substr(0, clause.rfind(address));
  for (const char* mark : {"helo=", "HELO ", "EHLO "}) {
    if (relay.helo.empty()) relay.helo = word_after(clause, mark, " ()[]");
  }
  relay.ident = word_after(clause, "ident=", " )");
  if (before.size() < first.size()) return;

  std::string_view noted = before.substr(std::min(before.rfind('('), before.size() - 1) + 1);
  const bool is_in_brackets = noted.ends_with('[') || !contains(before, "(");
  noted = noted.substr(0, noted.find_first_of(" [)"));
  take_prefix(noted, "IDENT:");
  if (const std::size_t at_sign = noted.find('@'); at_sign != kNowhere) {
    relay.ident = noted.substr(0, at_sign);
    noted.remove_prefix(at_sign + 1);
  }
  // qmail gives a message no id.
  const bool is_qmail = line.ends_with(" with SMTP") || line.ends_with(" with QMQP");
  const bool name_is_first =
      noted.empty() && !contains(line, "Microsoft SMTP") &&
      (!is_in_brackets || !relay.helo.empty() || is_qmail || contains(line, "Exim"));
  relay.rdns = name_is_first ? first : noted;
  if (relay.helo.empty()) relay.helo = first;
  if (relay.rdns.ends_with('.')) relay.rdns.pop_back();
  if (equals_ignoring_case(relay.rdns, "unknown")) relay.rdns.clear();
}

std::string login_in(std::string_view clause, std::string_view line) {
  constexpr auto kProtocols =
      std::to_array<std::string_view>({"esmtpa", "esmtpsa", "lmtpa", "lmtpsa", "utf8smtpa",
                                       "utf8smtpsa", "asmtp", "http", "https"});
  const std::string_view protocol = word_after(line.substr(line.find(" by ")), " with ");
  if (std::ranges::count(kProtocols, lower(protocol)) != 0) return std::string(protocol);
  if (contains(clause, "(Authenticated sender: ")) return "Postfix";
  return contains(clause, "(authenticated") ? "Sendmail" : "";
}

// Nothing for a header that tells of no SMTP client.
std::optional<Relay> read_relay(std::string_view received) {
  const std::string line =
      join(words_between(received.substr(0, received.rfind(';')), " \t\n"), " ");
  constexpr std::string_view kFrom = "from ";
  const std::size_t by = line.find(" by ", kFrom.size());
  if (!line.starts_with(kFrom) || by == kNowhere || contains(line, " with local") ||
      contains(line, " with POP3") || contains(line, " with IMAP")) {
    return std::nullopt;
  }
  const std::string_view clause = std::string_view(line).substr(kFrom.size(), by - kFrom.size());
  const std::string_view address = client_address_in(clause);
  if (address.empty()) return std::nullopt;
  Relay relay{.ip = std::string(address),
              .by = std::string(word_after(line.substr(by), " by ")),
              .id = std::string(word_after(line, " id ", " <>;")),
              .auth = login_in(clause, line)};
  for (const char* mark : {"envelope-from ", "envelope-sender "}) {
    if (relay.envelope_sender.empty()) relay.envelope_sender = word_after(line, mark, " >)");
  }
  read_names(clause, address, line, relay);
  return relay;
}

std::string text_of(Relay relay, bool is_own) {
  for (std::string* text :
       {&relay.rdns, &relay.helo, &relay.by, &relay.ident, &relay.envelope_sender}) {
    std::ranges::replace_if(*text, [](char c) { return is_one_of(c, "#[]()<>|"); }, '!');
  }
  return fmt::format(
      "[ ip={} rdns={} helo={} by={} ident={} envfrom={} intl={:d} id={} auth={} msa=0 ]", relay.ip,
      relay.rdns, relay.helo, relay.by, relay.ident, relay.envelope_sender, is_own, relay.id,
      relay.auth);
}

bool is_trusted(const Relay& relay, std::span<const Network> own_networks) {
  const Network address = parse_network(relay.ip).value_or(Network());
  return !relay.auth.empty() || address.is_private() || is_among(address, own_networks);
}

}  // namespace

Relays read_relays(std::span<const std::string_view> received,
                   std::span<const std::string_view> origins,
                   std::span<const Network> own_networks) {
  Relays relays;
  const auto add = [&](const Relay& relay) {
    if (relays.others.empty()) relays.envelope_sender = relay.envelope_sender;
    const bool is_own = relays.others.empty() && is_trusted(relay, own_networks);
    std::string& list = is_own ? relays.own : relays.others;
    list.append(list.empty() ? "" : " ").append(text_of(relay, is_own));
  };
  for (const std::string_view header : received) {
    if (const std::optional<Relay> relay = read_relay(header)) add(*relay);
    if (relays.others.empty()) ++relays.own_headers;
  }
  for (const std::string_view header : origins) {
    const std::string_view address = client_address_in(trim(header));
    if (!address.empty()) add({.ip = std::string(address)});
  }
  return relays;
}

}  // namespace riddle
