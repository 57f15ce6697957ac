#include "mail/text/charset.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

// Labels that browsers or mail clients know and ICU does not, or not as they do.
constexpr auto kOtherLabels = std::to_array<Renaming>({
    {"us-ascii", "windows-1252"},
    {"iso-8859-1", "windows-1252"},
    {"x-user-defined", "windows-1252"},
    {"x-unicode20utf8", "utf-8"},
    {"csiso88596e", "iso-8859-6"},
    {"csiso88596i", "iso-8859-6"},
    {"csiso88598e", "iso-8859-8"},
    {"csiso88598i", "iso-8859-8"},
    {"visual", "iso-8859-8"},
    {"logical", "iso-8859-8"},
    {"koi", "koi8-r"},
    {"koi8-ru", "koi8-u"},
    {"dos-874", "windows-874"},
    {"x-mac-ukrainian", "x-mac-cyrillic"},
    {"x-gbk", "gb18030"},
    {"x-x-big5", "big5"},
    {"cn-big5", "big5"},
    {"cp50220", "iso-2022-jp-2"},
    {"cp50221", "iso-2022-jp-2"},
    {"unicodefffe", "UTF-16BE"},
    {"unicodefeff", "UTF-16LE"},
});

// Senders label text with a small charset and use its Windows superset, and mail clients read it
// so. Each row holds for all aliases of its charset.
constexpr auto kSupersets = std::to_array<Renaming>({
    {"us-ascii", "windows-1252"},
    {"iso-8859-1", "windows-1252"},
    {"iso-8859-9", "windows-1254"},
    {"iso-8859-11", "windows-874"},
    {"gb2312", "gb18030"},
    {"gb_2312-80", "gb18030"},
    {"gbk", "gb18030"},
    {"euc-kr", "windows-949"},
    {"cp949", "windows-949"},
    {"iso-2022-jp", "iso-2022-jp-2"},
    {"utf-16", "UTF-16LE"},
});

// Charsets in which ASCII stands for itself, so that most mail needs no converter.
constexpr auto kAsciiSupersets = std::to_array<std::string_view>(
    {"utf-8", "windows-1252", "windows-1251", "windows-1250", "iso-8859-2", "iso-8859-15"});

constexpr std::size_t kLongestMark = 4;

// ICU takes a name that is not one of its aliases for a file to load, and a comma for options.
std::string icu_name(std::string_view label) {
  UErrorCode status = U_ZERO_ERROR;
  const char* known = ucnv_getAlias(std::string(label).c_str(), 0, &status);
  return known == nullptr ? "" : known;
}

// Empty if the charset is not known.
std::string converter_name(std::string_view label) {
  std::string name = lower(trim(label));
  if (std::ranges::count(kAsciiSupersets, name) != 0) return name;
  for (const auto& [sent, meant] : kOtherLabels) {
    if (name == sent) return std::string(meant);
  }
  name = icu_name(name.starts_with("x-cp") ? name.substr(2) : name);
  if (name.empty()) return name;
  static const auto kByIcuName = [] {
    StringMap<std::string_view> all;
    for (const auto& [small, large] : kSupersets) all[icu_name(small)] = large;
    return all;
  }();
  if (const auto found = kByIcuName.find(name); found != kByIcuName.end()) name = found->second;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer installed(ucnv_open(name.c_str(), &status));
  return installed.isValid() != 0 ? name : "";
}

bool is_utf16(std::string_view name) { return name == "UTF-16LE" || name == "UTF-16BE"; }

// Clients know no EBCDIC or the like, and show the bytes as ASCII.
bool is_known_to_clients(const std::string& name) {
  constexpr std::string_view kProbe = "Mail, 09.";
  if (name.empty()) return false;
  return std::ranges::count(kAsciiSupersets, name) != 0 || is_utf16(name) ||
         icu::UnicodeString(kProbe.data(), kProbe.size(), name.c_str()) ==
             icu::UnicodeString::fromUTF8(kProbe);
}

void replace_bad_bytes(const void* context, UConverterToUnicodeArgs* arguments,
                       const char* /*bytes*/, int32_t /*length*/, UConverterCallbackReason reason,
                       UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  static_cast<Defects*>(const_cast<void*>(context))->add(Defect::bad_charset_bytes);
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(arguments, u"\ufffd", 1, 0, status);
}

}  // namespace

bool is_known_charset(std::string_view label) { return !converter_name(label).empty(); }

void CharsetDecoder::Close::operator()(UConverter* converter) const { ucnv_close(converter); }

void CharsetDecoder::begin(std::string_view label) {
  const std::string name = label.empty() ? "" : converter_name(label);
  const bool is_known = is_known_to_clients(name);
  if (!is_known && !label.empty()) defects_.add(Defect::unknown_charset);
  use(is_known ? name : converter_name(default_charset_));
  awaits_mark_ = !is_known || is_utf16(name);
  start_.clear();
}

void CharsetDecoder::use(const std::string& name) {
  if (name != name_) {
    from_.reset();
    name_ = name;
    ascii_is_itself_ = std::ranges::count(kAsciiSupersets, name_) != 0;
  }
  fresh_ = true;
}

std::string_view CharsetDecoder::feed(std::string_view bytes) {
  if (awaits_mark_ && !bytes.empty()) {
    const bool may_be_mark = !start_.empty() || is_one_of(bytes.front(), {"\0\xef\xfe\xff", 4});
    if (may_be_mark) return (start_ += bytes).size() < kLongestMark ? "" : read_start(false);
    awaits_mark_ = false;
  }
  if (bytes.empty() || (ascii_is_itself_ && is_ascii(bytes) && !inside_character())) return bytes;
  return convert(bytes, false);
}

// A byte-order mark declares the charset of the text after it.
std::string_view CharsetDecoder::read_start(bool last) {
  awaits_mark_ = false;
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t length = 0;
  const auto size = static_cast<std::int32_t>(std::min(start_.size(), kLongestMark));
  if (const char* marked = ucnv_detectUnicodeSignature(start_.data(), size, &length, &status)) {
    use(marked);
  }
  return convert(std::string_view(start_).substr(length), last);
}

std::string_view CharsetDecoder::finish() {
  const bool holds_start = awaits_mark_ && !start_.empty();
  const std::string_view rest = holds_start ? read_start(true) : (fresh_ ? "" : convert("", true));
  awaits_mark_ = false;
  fresh_ = true;
  return rest;
}

bool CharsetDecoder::inside_character() const {
  UErrorCode status = U_ZERO_ERROR;
  return (awaits_mark_ && !start_.empty()) ||
         (!fresh_ && ucnv_toUCountPending(from_.get(), &status) > 0);
}

std::string CharsetDecoder::decode(std::string_view label, std::string_view bytes) {
  begin(label);
  std::string text(feed(bytes));
  return text += finish();
}

void CharsetDecoder::open() {
  UErrorCode status = U_ZERO_ERROR;
  from_.reset(ucnv_open(name_.c_str(), &status));
  if (!to_) to_.reset(ucnv_open("utf-8", &status));
  ucnv_setToUCallBack(from_.get(), replace_bad_bytes, &defects_, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) throw std::runtime_error("ICU cannot open " + name_);
}

std::string_view CharsetDecoder::convert(std::string_view bytes, bool last) {
  if (!from_) open();
  const char* source = bytes.begin();
  std::size_t written = 0;
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    output_.resize(std::max(output_.size(), written + 2 * bytes.size() + 16));
    char* target = output_.data() + written;
    status = U_ZERO_ERROR;
    ucnv_convertEx(to_.get(), from_.get(), &target, output_.data() + output_.size(), &source,
                   bytes.end(), pivot_.begin(), &pivot_read_, &pivot_write_, pivot_.end(),
                   static_cast<UBool>(std::exchange(fresh_, false)), static_cast<UBool>(last),
                   &status);
    written = target - output_.data();
  }
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return {output_.data(), written};
}

std::string valid_utf8(std::string_view bytes) {
  if (is_ascii(bytes)) return std::string(bytes);
  std::string text;
  return icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
}

}  // namespace riddle
