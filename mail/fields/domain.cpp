#include "mail/fields/domain.h"

#include <libpsl.h>
#include <unicode/bytestream.h>
#include <unicode/idna.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

const icu::IDNA& idna() {
  static const std::unique_ptr<const icu::IDNA> kInstance = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<const icu::IDNA> instance(icu::IDNA::createUTS46Instance(
        UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE, status));
    if (!instance) throw std::runtime_error("ICU has no IDNA data");
    return instance;
  }();
  return *kInstance;
}

// ICU marks a label that breaks IDNA's rules with U+FFFD; such a name is better left as written.
template <class Conversion>
std::string convert(const std::string& domain, Conversion conversion) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  icu::IDNAInfo outcome;
  UErrorCode status = U_ZERO_ERROR;
  (idna().*conversion)(domain, sink, outcome, status);
  if (result.ends_with('.')) result.pop_back();
  return U_FAILURE(status) != 0 || contains(result, "\ufffd") ? domain : result;
}

}  // namespace

DomainSpellings spellings_of(std::string_view domain) {
  if (domain.ends_with('.')) domain.remove_suffix(1);
  const std::string name = lower(domain);
  if (is_ascii(name) && !contains(name, "xn--")) return {name, name};
  return {convert(name, &icu::IDNA::nameToASCII_UTF8),
          convert(name, &icu::IDNA::nameToUnicodeUTF8)};
}

std::string registered_domain(const std::string& ascii_host) {
  if (ascii_host.empty() || is_digit(ascii_host.back()) || ascii_host.back() == ']') {
    return ascii_host;
  }
  // libpsl is slow, and most mail names the same few hosts.
  struct Answer {
    std::uint64_t host;
    std::size_t start;
  };
  thread_local std::array<Answer, 4096> answers{};
  const std::uint64_t hash = hash_of(ascii_host);
  Answer& answer = answers[hash % answers.size()];
  if (answer.host != hash) {
    const char* registered = psl_registrable_domain(psl_builtin(), ascii_host.c_str());
    answer = {hash,
              registered == nullptr ? 0 : static_cast<std::size_t>(registered - ascii_host.data())};
  }
  return ascii_host.substr(std::min(answer.start, ascii_host.size()));
}

bool has_known_suffix(std::string_view host) {
  const std::string last = spellings_of(host.substr(host.rfind('.') + 1)).ascii;
  return psl_is_public_suffix2(psl_builtin(), last.c_str(), PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE) !=
         0;
}

bool is_dns_name(std::string_view ascii) {
  static constexpr ByteSet kInLabel([](char c) { return is_alnum(c) || c == '-' || c == '_'; });
  return ascii.size() <= 253 && contains(ascii, ".") &&
         std::ranges::all_of(split(ascii, '.'), [](std::string_view label) {
           return !label.empty() && label.size() <= 63 && kInLabel.span(label) == label.size();
         });
}

void emit_domain(FieldKind kind, std::string_view domain, FieldSink& sink) {
  if (domain.empty() || !sink.wants(kind)) return;
  const auto [ascii, unicode] = spellings_of(domain);
  sink.text(kind, unicode);
  if (ascii != unicode) sink.text(kind, ascii);
}

}  // namespace riddle
