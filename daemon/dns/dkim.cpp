#include "daemon/dns/dkim.h"

// C's name for it, which libopendkim's header uses.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
#define _Bool bool
#include <opendkim/dkim.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <span>
#include <tuple>
#include <utility>

#include "base/strings.h"
#include "mail/auth_result.h"
#include "mail/fields/domain.h"

namespace riddle {
namespace {

constexpr std::string_view kSignatureHeader = "DKIM-Signature";
// libopendkim's time grows with the product of the two.
constexpr std::size_t kMaxSignedHeaders = 1000;
constexpr std::size_t kMaxSignatureBytes = 4096;
constexpr unsigned kMinRsaBits = 1024;

u_char* bytes_of(std::string& text) { return reinterpret_cast<u_char*>(text.data()); }

std::string text_of(const u_char* bytes) {
  return bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes);
}

// `last` is the byte before, and then the last one.
std::string with_crlf(std::string_view text, char& last) {
  std::string lines;
  lines.reserve(text.size());
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines += line;
    if (!line.empty()) last = line.back();
    if (line.size() == text.size()) break;
    lines += last == '\r' ? "\n" : "\r\n";
    last = '\n';
    text.remove_prefix(line.size() + 1);
  }
  return lines;
}

bool is_signature(std::string_view header) {
  return equals_ignoring_case(trim(header.substr(0, header.find(':'))), kSignatureHeader);
}

// In place of libopendkim's own look-up, which blocks. The key is in the handle's context.
DKIM_CBSTAT give_key(DKIM* handle, DKIM_SIGINFO* /*signature*/, u_char* buffer, std::size_t size) {
  const auto& key = *static_cast<const std::string*>(dkim_get_user_context(handle));
  if (key.size() >= size) return DKIM_CBSTAT_NOTFOUND;
  std::memcpy(buffer, key.c_str(), key.size() + 1);
  return DKIM_CBSTAT_CONTINUE;
}

// dkim_eom is only to close the hashes. It would go on to try signatures whose keys have not come.
DKIM_CBSTAT stop_before_keys(DKIM* /*handle*/, DKIM_SIGINFO** /*signatures*/, int /*count*/) {
  return DKIM_CBSTAT_REJECT;
}

DKIM_LIB* library() {
  static DKIM_LIB* const kLibrary = [] {
    DKIM_LIB* opened = dkim_init(nullptr, nullptr);
    if (opened == nullptr) throw std::bad_alloc();
    u_int flags = DKIM_LIBFLAGS_DELAYSIGPROC | DKIM_LIBFLAGS_BADSIGHANDLES;
    dkim_options(opened, DKIM_OP_SETOPT, DKIM_OPTS_FLAGS, &flags, sizeof flags);
    dkim_set_key_lookup(opened, give_key);
    dkim_set_final(opened, stop_before_keys);
    return opened;
  }();
  return kLibrary;
}

// In lower case, since libopendkim takes any.
std::string tag_of(DKIM_SIGINFO* signature, std::string name) {
  return lower(text_of(dkim_sig_gettagvalue(signature, false, bytes_of(name))));
}

// A name may have other TXT records too, as by a wildcard.
const std::string* key_in(const Answer& answer) {
  const auto found = std::ranges::find_if(answer.records, [](const std::string& text) {
    return std::ranges::any_of(split(text, ';'), [](std::string_view tag) {
      return trim(tag.substr(0, tag.find('='))) == "p";
    });
  });
  return found == answer.records.end() ? nullptr : &*found;
}

DkimSignature read_signature(DKIM_SIGINFO* found) {
  const std::string domain = spellings_of(text_of(dkim_sig_getdomain(found))).ascii;
  DkimSignature signature{is_dns_name(domain) ? domain : "", std::nullopt, kPermError};
  const int error = dkim_sig_geterror(found);
  if (error != DKIM_SIGERROR_UNKNOWN || signature.domain.empty()) {
    signature.reason =
        dkim_sig_geterrorstr(error == DKIM_SIGERROR_UNKNOWN ? DKIM_SIGERROR_DOMAIN : error);
  } else if (tag_of(found, "a") == "rsa-sha1") {
    signature.result = kPolicy;
    signature.reason = "SHA-1 is too weak";
  } else {
    signature.key = {lower(text_of(dkim_sig_getselector(found))) + "._domainkey." + domain,
                     RecordType::txt};
    signature.result = kTempError;
  }
  return signature;
}

}  // namespace

void DkimVerifier::Free::operator()(dkim* handle) const { dkim_free(handle); }

DkimVerifier::Handle DkimVerifier::open() {
  DKIM_STAT status = DKIM_STAT_OK;
  Handle handle(
      dkim_verify(library(), reinterpret_cast<const u_char*>("riddle"), nullptr, &status));
  if (!handle) throw std::bad_alloc();
  return handle;
}

void DkimVerifier::header(std::string_view name, std::string_view value) {
  char last = ':';
  std::string text = std::string(name) + ":" + with_crlf(value, last);
  // libopendkim's strings end there.
  std::ranges::replace(text, '\0', '\1');
  is_signed_ |= is_signature(text);
  is_past_limit_ |= text.size() > room_ || headers_.size() == kMaxSignedHeaders;
  if (is_past_limit_) return;
  room_ -= text.size();
  headers_.push_back(std::move(text));
}

void DkimVerifier::add_header(std::string& text, std::size_t& signatures_seen) {
  if (is_signature(text)) {
    if (++signatures_seen > kMaxSignatures) return;
    // It is tried alone first: one that lacks a tag would make libopendkim abort.
    if (text.size() > kMaxSignatureBytes ||
        dkim_header(open().get(), bytes_of(text), text.size()) != DKIM_STAT_OK) {
      signatures_.push_back({"", std::nullopt, kPermError, "the signature is malformed"});
      return;
    }
  }
  dkim_header(handle_.get(), bytes_of(text), text.size());
}

void DkimVerifier::end_headers() {
  std::vector<std::string> headers = std::exchange(headers_, {});
  if (!is_signed_) return;
  if (is_past_limit_) {
    signatures_.push_back({"", std::nullopt, kPermError, "there are too many headers"});
    return;
  }
  handle_ = open();
  std::size_t seen = 0;
  for (std::string& text : headers) add_header(text, seen);
  open_.resize(signatures_.size());

  DKIM_SIGINFO** all = nullptr;
  int count = 0;
  if (dkim_eoh(handle_.get()) == DKIM_STAT_OK) dkim_getsiglist(handle_.get(), &all, &count);
  for (DKIM_SIGINFO* found : std::span(all, count)) {
    const DkimSignature& signature = signatures_.emplace_back(read_signature(found));
    open_.push_back(signature.key ? found : nullptr);
    if (signature.key && !tag_of(found, "l").empty()) end_of_text_ = EndOfText{};
  }
  if (signatures_.empty())
    signatures_.push_back({"", std::nullopt, kPermError, "the headers are malformed"});
  if (std::ranges::count(open_, nullptr) == std::ssize(open_)) handle_.reset();
}

void DkimVerifier::body(std::string_view chunk) {
  if (!handle_ || chunk.empty()) return;
  std::string lines = with_crlf(chunk, last_byte_);
  if (end_of_text_) end_of_text_->add(lines);
  dkim_body(handle_.get(), bytes_of(lines), lines.size());
}

void DkimVerifier::finish(const Ask& ask) {
  if (!handle_) return;
  if (last_byte_ != '\n') body("\n");
  const bool is_hashed = dkim_eom(handle_.get(), nullptr) == DKIM_STAT_CBREJECT;
  for (std::size_t i = 0; i < open_.size(); ++i) {
    DkimSignature& signature = signatures_[i];
    if (!signature.key) continue;
    const Answer* key = ask(*signature.key);
    if (!is_hashed) {
      signature.result = kPermError;
      signature.reason = "the body is malformed";
    } else if (key == nullptr || key->failed()) {
      signature.reason = key == nullptr ? kNoAnswerInTime : key->failure;
    } else {
      std::tie(signature.result, signature.reason) = verify(open_[i], *key);
    }
  }
  handle_.reset();
}

std::pair<const char*, std::string> DkimVerifier::verify(dkim_siginfo* signature,
                                                         const Answer& answer) {
  const std::string* key = key_in(answer);
  if (key == nullptr) return {kPermError, "there is no key"};
  dkim_set_user_context(handle_.get(), const_cast<std::string*>(key));
  const bool is_done = dkim_sig_process(handle_.get(), signature) == DKIM_STAT_OK;
  const int error = is_done ? dkim_sig_geterror(signature) : DKIM_SIGERROR_KEYDECODE;
  const bool is_signed = (dkim_sig_getflags(signature) & DKIM_SIGFLAG_PASSED) != 0;
  if (error == DKIM_SIGERROR_BADSIG || error == DKIM_SIGERROR_TOOLARGE_L)
    return {kFail, is_signed || error != DKIM_SIGERROR_BADSIG
                       ? "the body was changed"
                       : "a header was changed, or the key is another"};
  if (error != DKIM_SIGERROR_OK || !is_signed || dkim_sig_getbh(signature) != DKIM_SIGBH_MATCH)
    return {kPermError, dkim_sig_geterrorstr(error)};

  unsigned bits = 0;
  dkim_sig_getkeysize(signature, &bits);
  if (tag_of(signature, "a").starts_with("rsa") && bits < kMinRsaBits)
    return {kPolicy, "the key is too short"};
  const std::optional<double> length = parse_number(tag_of(signature, "l"));
  if (end_of_text_ && !tag_of(signature, "l").empty()) {
    const std::size_t end =
        tag_of(signature, "c").ends_with("/relaxed") ? end_of_text_->relaxed : end_of_text_->simple;
    if (static_cast<double>(end) > length.value_or(0))
      return {kPolicy, "the end of the body is not signed"};
  }
  return {kPass, ""};
}

void DkimVerifier::EndOfText::add(std::string_view piece) {
  for (const char c : piece) {
    ++bytes;
    const bool follows_blank = std::exchange(after_blank, is_blank(c));
    if (after_blank) continue;
    ++relaxed_bytes;
    if (c == '\r' || c == '\n') continue;
    // A run of blanks counts as one, and at the end of a line as none.
    relaxed_bytes += follows_blank ? 1 : 0;
    simple = bytes;
    relaxed = relaxed_bytes;
  }
}

}  // namespace riddle
