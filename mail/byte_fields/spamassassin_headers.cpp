#include "mail/byte_fields/spamassassin_headers.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "mail/byte_fields/spamassassin_relays.h"
#include "mail/fields/address.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

using enum FieldKind;

// SpamAssassin's own limits.
constexpr std::size_t kMaxValueBytes = 8192;
constexpr std::size_t kMaxBytesOfAll = 65'536;

std::string_view cut_value_in(std::string_view written) {
  return raw_value_in(written).substr(0, kMaxValueBytes);
}

// A fold and the blanks after it become one space.
std::string on_one_line(std::string_view raw) {
  std::string line;
  for (std::string_view piece : split(trim(raw), '\n')) {
    while (!piece.empty() && is_blank(piece.front())) piece.remove_prefix(1);
    line.append(line.empty() ? "" : " ").append(piece);
  }
  return line;
}

bool has_no_encoded_words(std::string_view name) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"received", "message-id", "resent-message-id", "date",
                                       "resent-date", "mime-version", "references", "in-reply-to"});
  return name.starts_with("list-") || std::ranges::count(kNames, name) != 0;
}

// SpamAssassin takes these out before its rules run, since anybody can forge them.
bool is_removed(std::string_view name) { return name.starts_with("x-spam-"); }

// A client's word must not be taken for more of the header.
std::string as_one_word(std::string text) {
  std::ranges::replace_if(text, [](char c) { return !is_graphic(c) || is_one_of(c, "();"); }, '!');
  return text;
}

}  // namespace

bool is_pseudo_header(std::string_view name) {
  return is_pseudo_header_in_capitals(name) || name == "tocc" || name == "envelopefrom" ||
         name.starts_with("x-spam-relays-");
}

bool is_pseudo_header_in_capitals(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"all", "all-trusted", "all-internal", "all-untrusted", "all-external", "messageid"});
  return std::ranges::count(kNames, name) != 0;
}

void SpamAssassinHeaders::take_envelope(const Envelope& envelope) {
  if (envelope.mail_from) add("Return-Path: <" + bare_address(*envelope.mail_from) + ">");
  if (envelope.client_ip.value_or("").empty()) return;
  const auto word = [](const std::optional<std::string>& text) {
    return text.value_or("").empty() ? "unknown" : as_one_word(text.value_or(""));
  };
  add(fmt::format("Received: from {} ({} [{}])\n\tby {} (riddle) with ESMTP{}", word(envelope.helo),
                  word(envelope.client_name), word(envelope.client_ip),
                  options_.own_authserv_id.empty() ? "localhost" : options_.own_authserv_id,
                  envelope.auth_user.value_or("").empty() ? "" : "A"));
}

void SpamAssassinHeaders::add(std::string_view written) {
  bytes_ += written.size();
  if (bytes_ <= options_.limits.header_bytes) written_.emplace_back(written);
}

void SpamAssassinHeaders::finish() {
  for (const std::string& header : written_)
    by_name_[lower(header_name_in(header))].push_back(cut_value_in(header));
  for (const auto& [name, values] : by_name_) {
    if (!is_pseudo_header(name) && !is_removed(name)) emit(name, values);
  }
  emit("tocc", values_of({"to", "cc"}));
  emit("messageid",
       values_of({"x-message-id", "resent-message-id", "x-original-message-id", "message-id"}));
  emit_all("all", written_);
  emit_relays();
}

std::string SpamAssassinHeaders::subject() {
  const Values subjects = values_of({"subject"});
  return subjects.empty() ? "" : decoded("subject", subjects.back());
}

void SpamAssassinHeaders::emit_mime_header(std::string_view written) {
  const std::string name = lower(header_name_in(written));
  if (is_removed(name)) return;
  if (sink_.wants({sa_mimeheader, name}))
    sink_.text({sa_mimeheader, name}, decoded(name, cut_value_in(written)) + "\n");
  if (sink_.wants({sa_mimeheader_raw, name}))
    sink_.text({sa_mimeheader_raw, name}, std::string(cut_value_in(written)) + "\n");
}

std::string SpamAssassinHeaders::decoded(std::string_view name, std::string_view raw) {
  const std::string line = on_one_line(raw);
  return has_no_encoded_words(name) ? decoder_.convert(line) : decoder_.decode(line);
}

SpamAssassinHeaders::Values SpamAssassinHeaders::values_of(
    std::initializer_list<std::string_view> names) const {
  Values values;
  for (const std::string_view name : names) {
    if (const auto found = by_name_.find(name); found != by_name_.end())
      values.insert(values.end(), found->second.begin(), found->second.end());
  }
  return values;
}

void SpamAssassinHeaders::emit(std::string_view name, const Values& values) {
  if (values.empty()) return;
  if (sink_.wants({sa_header, name})) {
    std::string lines;
    for (const std::string_view value : values) lines += decoded(name, value) + "\n";
    sink_.text({sa_header, name}, lines);
  }
  if (sink_.wants({sa_header_raw, name}))
    sink_.text({sa_header_raw, name}, join(values, "\n") + "\n");
  if (sink_.wants({sa_header_addr, name}) || sink_.wants({sa_header_name, name}))
    emit_mailboxes(name, values);
}

void SpamAssassinHeaders::emit_mailboxes(std::string_view name, const Values& values) {
  std::vector<std::string> addresses;
  std::vector<std::string> names;
  for (const std::string_view value : values) {
    for (const Address& mailbox : parse_addresses(on_one_line(value))) {
      if (!mailbox.address.empty()) addresses.push_back(mailbox.address);
      if (mailbox.name.empty()) continue;
      const std::string shown = join(words_between(decoder_.decode(mailbox.name), " \t\r\n"), " ");
      const bool is_quoted = shown.size() > 1 && shown.starts_with('\'') && shown.ends_with('\'');
      names.push_back(is_quoted ? shown.substr(1, shown.size() - 2) : shown);
    }
  }
  if (!addresses.empty()) sink_.text({sa_header_addr, name}, join(addresses, "\n"));
  if (!names.empty()) sink_.text({sa_header_name, name}, join(names, "\n"));
}

void SpamAssassinHeaders::emit_all(std::string_view name, std::span<const std::string> headers) {
  if (headers.empty()) return;
  if (sink_.wants({sa_header_raw, name}))
    sink_.text({sa_header_raw, name}, join(headers, "\n") + "\n");
  if (!sink_.wants({sa_header, name})) return;
  std::string lines;
  for (const std::string& header : headers) {
    const std::string_view typed = header_name_in(header);
    if (is_removed(lower(typed))) continue;
    const std::string value = decoded(lower(typed), cut_value_in(header));
    if (lines.size() + typed.size() + value.size() > kMaxBytesOfAll) break;
    lines.append(typed).append(": ").append(value).append("\n");
  }
  sink_.text({sa_header, name}, lines);
}

// The Received that tells of the first other relay is in both, since an own relay wrote it.
void SpamAssassinHeaders::emit_trusted_and_untrusted(std::size_t own_received) {
  const auto border = std::ranges::find_if(written_, [&](const std::string& header) {
    return equals_ignoring_case(header_name_in(header), "received") && own_received-- == 0;
  });
  for (const char* name : {"all-trusted", "all-internal"})
    emit_all(name, {written_.begin(), std::ranges::next(border, 1, written_.end())});
  for (const char* name : {"all-untrusted", "all-external"})
    emit_all(name, {border, written_.end()});
}

void SpamAssassinHeaders::emit_relays() {
  const Relays relays = read_relays(
      values_of({"received"}),
      values_of({"x-yahoo-post-ip", "x-originating-ip", "x-apparently-from", "x-senderip",
                 "x-aol-ip", "x-ms-exchange-crosstenant-originalattributedtenantconnectingip"}),
      options_.own_networks);
  // riddle knows one kind of own relay.
  for (const char* name : {"x-spam-relays-trusted", "x-spam-relays-internal"})
    sink_.text({sa_header, name}, relays.own);
  for (const char* name : {"x-spam-relays-untrusted", "x-spam-relays-external"})
    sink_.text({sa_header, name}, relays.others);
  emit_trusted_and_untrusted(relays.own_headers);
  std::optional<std::string> sender = sender_in_headers();
  if (!sender && contains(relays.envelope_sender, "@")) sender = relays.envelope_sender;
  if (!sender) return;
  sink_.text({sa_header, "envelopefrom"}, *sender);
  sink_.text({sa_header_addr, "envelopefrom"}, *sender);
}

// One below a Received header is from an earlier delivery, or forged.
std::optional<std::string> SpamAssassinHeaders::sender_in_headers() const {
  for (const std::string& header : written_) {
    const std::string name = lower(header_name_in(header));
    if (name == "received") break;
    if (name == "return-path" || name == "x-envelope-from" || name == "envelope-sender")
      return bare_address(on_one_line(cut_value_in(header)));
  }
  return std::nullopt;
}

}  // namespace riddle
