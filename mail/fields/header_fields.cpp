#include "mail/fields/header_fields.h"

#include <utility>

#include "base/strings.h"
#include "mail/fields/address.h"
#include "mail/fields/domain.h"
#include "mail/fields/received.h"

namespace riddle {

using enum FieldKind;

void HeaderFields::add(std::string_view name, std::string_view value) {
  if (sink_.wants({raw_header, name})) sink_.text({raw_header, name}, value);
  if (is_ascii(value) && !contains(value, "=?")) {
    if (sink_.wants({header, name})) sink_.text({header, name}, value);
  } else if (sink_.wants({header, name})) {
    sink_.text({header, name}, context_.header_decoder.decode(value));
  } else if (sink_.wants(defect)) {
    // The defects found must not depend on which other fields the rules test.
    context_.header_decoder.decode(value);
  }

  if (name == "subject") {
    add_subject(value);
  } else if (name == "from") {
    if (std::exchange(has_from_, true)) {
      context_.defects.add(Defect::duplicate_header);
      has_other_from_ = true;
    }
    add_addresses({from, from_name, from_domain}, value,
                  sink_.wants(from_tld) || sink_.wants(auth_dmarc) || sink_.wants(disguise) ||
                      sink_.wants(digest));
  } else if (name == "reply-to") {
    add_addresses({reply_to, reply_to_name, reply_to_domain}, value, false);
  } else if (name == "to") {
    to_count_ += add_addresses({to, to_name, to_domain}, value, sink_.wants(to_count));
  } else if (name == "cc") {
    cc_count_ += add_addresses({cc, cc_name, cc_domain}, value, sink_.wants(cc_count));
  } else if (name == "received") {
    emit_relays(value, sink_);
  } else if (name == "authentication-results") {
    auth_results_.add(value);
  }
}

void HeaderFields::add_subject(std::string_view value) {
  if (std::exchange(has_subject_, true)) context_.defects.add(Defect::duplicate_header);
  std::string text = context_.header_decoder.decode(value);
  sink_.text(subject, text);
  subject_capitals_.add(text);
  subject_length_ += count_characters(text);
  if (!sink_.wants(subject_shown) && !sink_.wants(disguise) && !sink_.wants(digest)) return;
  context_.disguises.remove_from(text);
  if (sink_.wants(digest)) context_.digest.add(Digest::Of::subject, text);
  sink_.text(subject_shown, text);
}

std::size_t HeaderFields::add_addresses(const AddressKinds& kinds, std::string_view value,
                                        bool needed) {
  if (!needed && !sink_.wants(kinds.address) && !sink_.wants(kinds.name) &&
      !sink_.wants(kinds.domain)) {
    return 0;
  }
  Defects reported_with_the_header;
  HeaderDecoder decoder(context_.options.default_charset, reported_with_the_header);
  std::size_t count = 0;
  for (const Address& mailbox : parse_addresses(value)) {
    if (!mailbox.name.empty()) {
      std::string name = decoder.decode(mailbox.name);
      sink_.text(kinds.name, name);
      if (kinds.name == from_name && sink_.wants(disguise)) context_.disguises.remove_from(name);
    }
    if (mailbox.address.empty()) continue;
    ++count;
    const std::string address = decoder.convert(mailbox.address);
    const std::string_view domain = domain_of(address);
    sink_.text(kinds.address, address);
    emit_domain(kinds.domain, domain, sink_);
    if (kinds.address == from) add_from_domain(domain);
  }
  return count;
}

void HeaderFields::add_from_domain(std::string_view domain) {
  const auto [ascii, unicode] = spellings_of(domain);
  if (!from_domain_ && !domain.empty()) {
    from_domain_ = ascii;
    if (sink_.wants(digest)) context_.digest.add(Digest::Of::from_domain, ascii);
    sink_.text(from_tld, std::string_view(unicode).substr(unicode.rfind('.') + 1));
  }
  has_other_from_ |= from_domain_ != ascii;
}

void HeaderFields::finish() {
  auth_results_.finish(has_other_from_ ? std::nullopt : from_domain_);
  sink_.number(subject_capitals, subject_capitals_.share());
  sink_.number(subject_length, static_cast<double>(subject_length_));
  sink_.number(to_count, static_cast<double>(to_count_));
  sink_.number(cc_count, static_cast<double>(cc_count_));
}

}  // namespace riddle
