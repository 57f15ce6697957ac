#include "mail/fields/header_fields.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"
#include "mail/fields/address.h"
#include "mail/fields/domain.h"
#include "mail/fields/impersonation.h"
#include "mail/fields/received.h"
#include "mail/own_tags.h"

namespace riddle {

using enum FieldKind;

constexpr std::size_t kMaxReplyAddresses = 100;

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
    add_from(value);
  } else if (name == "reply-to") {
    add_addresses({reply_to, reply_to_name, reply_to_domain}, value, sink_.wants(reply_to_other));
  } else if (name == "to") {
    to_count_ += add_addresses({to, to_name, to_domain}, value, sink_.wants(to_count));
  } else if (name == "cc") {
    cc_count_ += add_addresses({cc, cc_name, cc_domain}, value, sink_.wants(cc_count));
  } else if (name == "received") {
    emit_relays(value, sink_);
  } else if (name == "authentication-results") {
    if (wants_auth_fields(sink_)) results_.add(value);
  } else if (context_.options.has_dns_lists && equals_ignoring_case(name, kListedHeader)) {
    add_lists(value);
  }
}

void HeaderFields::add_from(std::string_view value) {
  if (from_domain_.has_header()) context_.defects.add(Defect::duplicate_header);
  from_domain_.begin_header();
  const auto is_wanted = [&](FieldKind kind) { return sink_.wants(kind); };
  const std::array derived{from_tld,       from_posing_as, from_look_alike_of,
                           reply_to_other, disguise,       digest};
  add_addresses({from, from_name, from_domain}, value,
                std::ranges::any_of(derived, is_wanted) || wants_auth_fields(sink_));
}

void HeaderFields::add_lists(std::string_view value) {
  // The daemon leaves one, at the top.
  if (std::exchange(has_lists_, true) || value == kNotListed) return;
  for (const std::string_view list : words_between(value, ", \t")) {
    if (is_ascii(list)) sink_.text(listed, list);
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
    const std::string name = mailbox.name.empty() ? "" : decoder.decode(mailbox.name);
    if (!mailbox.name.empty()) sink_.text(kinds.name, name);
    if (kinds.name == from_name && sink_.wants(disguise)) {
      std::string plain = name;
      context_.disguises.remove_from(plain);
    }
    if (mailbox.address.empty()) continue;
    ++count;
    const std::string address = decoder.convert(mailbox.address);
    sink_.text(kinds.address, address);
    emit_domain(kinds.domain, domain_of(address), sink_);
    if (kinds.address == from) add_sender(address, name);
    if (kinds.address == reply_to && reply_addresses_.size() < kMaxReplyAddresses)
      reply_addresses_.push_back(address);
  }
  return count;
}

void HeaderFields::add_sender(const std::string& address, std::string_view name) {
  const std::string_view domain = domain_of(address);
  if (!from_domain_.first() && !domain.empty()) {
    const auto [ascii, unicode] = spellings_of(domain);
    first_from_ = address;
    if (sink_.wants(digest)) context_.digest.add(Digest::Of::from_domain, ascii);
    sink_.text(from_tld, std::string_view(unicode).substr(unicode.rfind('.') + 1));
  }
  from_domain_.add(domain);
  emit_domains_in_name(name, domain, sink_);
  emit_look_alikes(from_look_alike_of, domain, sink_);
}

void HeaderFields::finish() {
  results_.emit(from_domain_.sole(), sink_);
  for (const std::string& address : reply_addresses_) {
    if (!equals_ignoring_case(address, first_from_)) sink_.text(reply_to_other, address);
  }
  sink_.number(subject_capitals, subject_capitals_.share());
  sink_.number(subject_length, static_cast<double>(subject_length_));
  sink_.number(to_count, static_cast<double>(to_count_));
  sink_.number(cc_count, static_cast<double>(cc_count_));
}

}  // namespace riddle
