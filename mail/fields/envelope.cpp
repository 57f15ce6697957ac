#include "mail/fields/envelope.h"

#include "base/strings.h"
#include "mail/fields/address.h"
#include "mail/fields/domain.h"
#include "mail/fields/received.h"
#include "mail/mime/header_syntax.h"
#include "mail/text/charset.h"

namespace riddle {

using enum FieldKind;

bool is_known_at_rcpt(FieldKind kind) {
  return info(kind).in_envelope() && kind != rcpt_every && kind != rcpt_count;
}

FieldKinds emit_sender(const Envelope& envelope, FieldSink& sink) {
  FieldKinds known;
  const auto emit_single = [&](FieldKind kind, const std::optional<std::string>& value) {
    if (!value) return;
    known.add(kind);
    if (!value->empty()) sink.text(kind, valid_utf8(*value));
  };
  emit_single(client_ip, envelope.client_ip);
  emit_single(client_name, envelope.client_name);
  emit_single(helo, envelope.helo);
  emit_single(auth_user, envelope.auth_user);
  emit_relay_name(envelope.helo.value_or(""), sink);
  emit_relay_name(envelope.client_name.value_or(""), sink);
  emit_relay_address(envelope.client_ip.value_or(""), sink);

  if (envelope.mail_from) {
    known.add(mail_from);
    known.add(mail_from_domain);
    const std::string address = bare_address(*envelope.mail_from);
    sink.text(mail_from, address);
    emit_domain(mail_from_domain, domain_of(address), sink);
  }
  return known;
}

FieldKinds emit_recipient(std::string_view path, FieldSink& sink) {
  const std::string address = bare_address(path);
  sink.text(rcpt, address);
  emit_domain(rcpt_domain, domain_of(address), sink);
  FieldKinds known;
  known.add(rcpt);
  known.add(rcpt_domain);
  return known;
}

FieldKinds emit_recipient_list(const Envelope& envelope, FieldSink& sink) {
  FieldKinds known;
  if (envelope.recipients.empty()) return known;
  for (const std::string& path : envelope.recipients) sink.text(rcpt_every, bare_address(path));
  sink.number(rcpt_count, static_cast<double>(envelope.recipients.size()));
  known.add(rcpt_every);
  known.add(rcpt_count);
  return known;
}

FieldKinds emit_macros(const Envelope& envelope, FieldSink& sink) {
  for (const auto& [name, value] : envelope.macros) {
    if (!value.empty()) sink.text({macro, name}, valid_utf8(value));
  }
  FieldKinds known;
  if (envelope.macros_known) known.add(macro);
  return known;
}

FieldKinds emit_envelope(const Envelope& envelope, FieldSink& sink, std::string_view only) {
  FieldKinds known = emit_sender(envelope, sink);
  for (const std::string& path : envelope.recipients) {
    if (only.empty() || path == only) known |= emit_recipient(path, sink);
  }
  known |= emit_recipient_list(envelope, sink);
  known |= emit_macros(envelope, sink);
  return known;
}

std::string bare_address(std::string_view path) {
  path = trim(path);
  take_prefix(path, "<");
  // The MTA ignores quotes, comments and a source route, so they must not get past a rule.
  std::string address = take_until(path, ">");
  if (address.starts_with('@')) address.erase(0, address.find(':') + 1);
  std::erase_if(address, is_space);
  if (address.ends_with('.')) address.pop_back();
  return valid_utf8(address);
}

}  // namespace riddle
