#include "mail/text/charset.h"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/strings.h"

namespace riddle {
namespace {

// Senders label text with a small charset and use its Windows superset, and mail clients read it
// so. The rest are spellings that ICU does not know.
constexpr auto kAsClientsRead = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"us-ascii", "windows-1252"},
    {"ascii", "windows-1252"},
    {"ansi_x3.4-1968", "windows-1252"},
    {"iso-8859-1", "windows-1252"},
    {"iso8859-1", "windows-1252"},
    {"iso_8859-1", "windows-1252"},
    {"latin1", "windows-1252"},
    {"iso-8859-9", "windows-1254"},
    {"iso-8859-8-i", "iso-8859-8"},
    {"iso-8859-11", "windows-874"},
    {"tis-620", "windows-874"},
    {"gb2312", "gb18030"},
    {"gb_2312-80", "gb18030"},
    {"gbk", "gb18030"},
    {"x-gbk", "gb18030"},
    {"euc-cn", "gb18030"},
    {"chinese", "gb18030"},
    {"euc-kr", "windows-949"},
    {"ks_c_5601-1987", "windows-949"},
    {"ks_c_5601", "windows-949"},
    {"cp949", "windows-949"},
    {"x-x-big5", "big5"},
    {"cn-big5", "big5"},
    {"iso-2022-jp", "iso-2022-jp-2"},
    {"cp50220", "iso-2022-jp-2"},
    {"cp50221", "iso-2022-jp-2"},
    {"unicode-1-1-utf-7", "utf-7"},
    {"x-mac-roman", "macintosh"},
});

// Charsets in which ASCII stands for itself, so that most mail needs no converter.
constexpr auto kAsciiSupersets = std::to_array<std::string_view>(
    {"utf-8", "windows-1252", "windows-1251", "windows-1250", "iso-8859-2", "iso-8859-15"});

// Empty if the charset is not known.
std::string converter_name(std::string_view label) {
  std::string name = lower(trim(label));
  for (const auto& [sent, meant] : kAsClientsRead) {
    if (name == sent) return std::string(meant);
  }
  if (std::ranges::count(kAsciiSupersets, name) != 0) return name;
  // ICU takes a name that is not one of its aliases for a file to load, and a comma for options.
  if (name.starts_with("x-cp")) name.erase(0, 2);
  UErrorCode status = U_ZERO_ERROR;
  const char* known = ucnv_getAlias(name.c_str(), 0, &status);
  if (known == nullptr) return {};
  const icu::LocalUConverterPointer installed(ucnv_open(known, &status));
  return installed.isValid() != 0 ? known : "";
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
  std::string name = label.empty() ? "" : converter_name(label);
  if (name.empty()) {
    if (!label.empty()) defects_.add(Defect::unknown_charset);
    name = converter_name(default_charset_);
  }
  if (name != name_) {
    from_.reset();
    name_ = std::move(name);
    ascii_is_itself_ = std::ranges::count(kAsciiSupersets, name_) != 0;
  }
  fresh_ = true;
}

std::string_view CharsetDecoder::feed(std::string_view bytes) {
  if (bytes.empty() || (ascii_is_itself_ && is_ascii(bytes) && !inside_character())) return bytes;
  return convert(bytes, false);
}

std::string_view CharsetDecoder::finish() {
  const std::string_view rest = fresh_ ? "" : convert("", true);
  fresh_ = true;
  return rest;
}

bool CharsetDecoder::inside_character() const {
  UErrorCode status = U_ZERO_ERROR;
  return !fresh_ && ucnv_toUCountPending(from_.get(), &status) > 0;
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
