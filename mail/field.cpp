#include "mail/field.h"

#include <algorithm>
#include <array>

#include "base/strings.h"

namespace riddle {
namespace {

using K = FieldKind;
using T = FieldType;
using S = Stage;
using L = Learn;
constexpr bool kOne = true;
constexpr bool kMany = false;

}  // namespace

// clang-format off
constexpr std::array<FieldInfo, kFieldKindCount> kFields{{
  {K::client_ip, "client.ip", T::ip, S::connect, kOne, L::nothing, "The address of the SMTP client"},
  {K::client_name, "client.name", T::domain, S::connect, kOne, L::nothing, "The client's host name, as the MTA gives it"},
  {K::helo, "helo", T::domain, S::helo, kOne, L::nothing, "The name given in HELO or EHLO"},
  {K::auth_user, "auth.user", T::address, S::mail, kOne, L::nothing, "The SASL login name"},
  {K::mail_from, "mail_from", T::address, S::mail, kOne, L::nothing, "The envelope sender; empty text for a bounce"},
  {K::mail_from_domain, "mail_from.domain", T::domain, S::mail, kOne, L::nothing, "The envelope sender's domain"},
  {K::rcpt, "rcpt", T::address, S::recipients, kMany, L::nothing, "Each envelope recipient"},
  {K::rcpt_domain, "rcpt.domain", T::domain, S::recipients, kMany, L::nothing, "Each envelope recipient's domain"},
  {K::rcpt_every, "rcpt.every", T::address, S::recipients, kMany, L::nothing, "Like rcpt, but the condition must hold for all recipients"},
  {K::rcpt_count, "rcpt.count", T::number, S::recipients, kOne, L::nothing, "The number of envelope recipients"},
  {K::macro, "macro.", T::text, S::recipients, kMany, L::nothing, "An MTA macro sent before the headers, named without braces"},
  {K::header, "header.", T::text, S::headers, kMany, L::words, "Each header of that name, unfolded and decoded"},
  {K::raw_header, "raw.header.", T::raw, S::headers, kMany, L::nothing, "Each header of that name, unfolded but not decoded"},
  {K::subject, "subject", T::text, S::headers, kOne, L::phrases, "The decoded subject"},
  {K::subject_capitals, "subject.capitals", T::number, S::headers, kOne, L::number, "The share of the subject's cased letters that are capitals, 0 to 1"},
  {K::subject_length, "subject.length", T::number, S::headers, kOne, L::nothing, "The characters in the subject"},
  {K::from, "from", T::address, S::headers, kOne, L::nothing, "The address in From"},
  {K::from_name, "from.name", T::text, S::headers, kOne, L::words, "The display name in From"},
  {K::from_domain, "from.domain", T::domain, S::headers, kOne, L::values, "The domain in From"},
  {K::from_tld, "from.tld", T::text, S::headers, kOne, L::category, "The last label of the first domain in From"},
  {K::reply_to, "reply_to", T::address, S::headers, kMany, L::nothing, "Each address in Reply-To"},
  {K::reply_to_name, "reply_to.name", T::text, S::headers, kMany, L::nothing, "Each display name in Reply-To"},
  {K::reply_to_domain, "reply_to.domain", T::domain, S::headers, kMany, L::values, "Each domain in Reply-To"},
  {K::to, "to", T::address, S::headers, kMany, L::nothing, "Each address in To"},
  {K::to_name, "to.name", T::text, S::headers, kMany, L::nothing, "Each display name in To"},
  {K::to_domain, "to.domain", T::domain, S::headers, kMany, L::nothing, "Each domain in To"},
  {K::to_count, "to.count", T::number, S::headers, kOne, L::number, "The number of addresses in To"},
  {K::cc, "cc", T::address, S::headers, kMany, L::nothing, "Each address in Cc"},
  {K::cc_name, "cc.name", T::text, S::headers, kMany, L::nothing, "Each display name in Cc"},
  {K::cc_domain, "cc.domain", T::domain, S::headers, kMany, L::nothing, "Each domain in Cc"},
  {K::cc_count, "cc.count", T::number, S::headers, kOne, L::number, "The number of addresses in Cc"},
  {K::auth_spf, "auth.spf", T::text, S::headers, kMany, L::nothing, "Each SPF result in a trusted Authentication-Results"},
  {K::auth_dkim, "auth.dkim", T::text, S::headers, kMany, L::nothing, "Each DKIM result in a trusted Authentication-Results"},
  {K::auth_dmarc, "auth.dmarc", T::text, S::headers, kMany, L::nothing, "Each DMARC result in a trusted Authentication-Results"},
  {K::relay_domain, "relay.domain", T::domain, S::headers, kMany, L::values, "The registered domain of the client, of its HELO, and of each sender named in a Received header"},
  {K::relay_ip, "relay.ip", T::ip, S::headers, kMany, L::values, "The address of the client, and of each sender named in a Received header"},
  {K::body, "body", T::text, S::end, kMany, L::phrases, "The text of each text part, and the visible text of each HTML part"},
  {K::raw_body, "raw.body", T::raw, S::end, kOne, L::nothing, "Everything after the headers, undecoded, with LF line ends"},
  {K::body_type, "body.type", T::text, S::end, kOne, L::category, "The content type of the message as a whole"},
  {K::body_charset, "body.charset", T::text, S::end, kOne, L::category, "The first charset that a text part declares"},
  {K::body_size, "body.size", T::number, S::end, kOne, L::number, "The bytes in raw.body"},
  {K::body_capitals, "body.capitals", T::number, S::end, kOne, L::number, "The share of the body's cased letters that are capitals, 0 to 1"},
  {K::url, "url", T::text, S::end, kMany, L::words, "Each http, https, ftp or www. link in text or HTML"},
  {K::url_domain, "url.domain", T::domain, S::end, kMany, L::values, "Each link's host, and its registered domain"},
  {K::url_count, "url.count", T::number, S::end, kOne, L::number, "The number of links, repeats included"},
  {K::html_tag, "html.tag", T::text, S::end, kMany, L::values, "The name of each HTML start tag"},
  {K::html_hidden, "html.hidden", T::text, S::end, kMany, L::words, "Text in elements that are `hidden` or styled `display: none`"},
  {K::content_type, "content_type", T::text, S::end, kMany, L::values, "The content type of the message and of each part"},
  {K::attachment_name, "attachment.name", T::text, S::end, kMany, L::nothing, "Each attachment's decoded file name"},
  {K::attachment_extension, "attachment.extension", T::text, S::end, kMany, L::values, "What follows the last dot of each file name"},
  {K::attachment_type, "attachment.type", T::text, S::end, kMany, L::nothing, "Each attachment's content type"},
  {K::attachment_count, "attachment.count", T::number, S::end, kOne, L::number, "The number of parts that are named, marked as attached, or not text"},
  {K::size, "size", T::number, S::end, kOne, L::nothing, "The bytes in the message, a line end counting as one"},
  {K::defect, "defect", T::text, S::end, kMany, L::values, "The name of each way in which the message is malformed"},
}};
// clang-format on

namespace {

constexpr bool in_order_of_kind() {
  for (std::size_t i = 0; i < kFields.size(); ++i) {
    if (static_cast<std::size_t>(kFields[i].kind) != i) return false;
  }
  return true;
}
static_assert(in_order_of_kind());

}  // namespace

const FieldKinds& fields_closing_at(Stage stage) {
  static const auto kByStage = [] {
    std::array<FieldKinds, kStageCount> kinds;
    for (const FieldInfo& field : kFields)
      kinds[static_cast<std::size_t>(field.closes)].add(field.kind);
    return kinds;
  }();
  return kByStage[static_cast<std::size_t>(stage)];
}

std::optional<Field> parse_field(std::string_view text) {
  for (const FieldInfo& field : kFields) {
    if (!field.takes_name()) {
      if (text == field.name) return Field{field.kind};
    } else if (text.starts_with(field.name)) {
      std::string_view name = text.substr(field.name.size());
      if (field.kind == K::macro && name.starts_with('{') && name.ends_with('}')) {
        name = name.substr(1, name.size() - 2);
      }
      if (name.empty() || !std::ranges::all_of(name, is_graphic) || contains(name, ":")) break;
      return Field{field.kind, lower(name)};
    }
  }
  return std::nullopt;
}

std::string to_string(const Field& field) {
  return std::string(info(field.kind).name) + field.name;
}

std::string_view to_string(Stage stage) {
  constexpr std::array<std::string_view, kStageCount> kNames{"connect",    "helo",    "mail",
                                                             "recipients", "headers", "end"};
  return kNames[static_cast<std::size_t>(stage)];
}

}  // namespace riddle
