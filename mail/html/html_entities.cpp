#include "mail/html/html_entities.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <string_view>

#include "base/strings.h"

namespace riddle {
namespace {

struct Entity {
  std::string_view name;
  std::string_view text;
};

// Sorted by name. Old names stand both with and without their semicolon.
// NOLINTNEXTLINE(modernize-avoid-c-arrays): the generator sets the size.
constexpr Entity kEntities[] = {
#include "html_entities.inc"
};
constexpr std::size_t kMaxEntityLength = 32;
constexpr std::size_t kMaxOldNameLength = 6;
constexpr std::uint32_t kPastUnicode = 0x110000;

const Entity* find_entity(std::string_view name) {
  const auto* found = std::ranges::lower_bound(kEntities, name, {}, &Entity::name);
  return found != std::end(kEntities) && found->name == name ? found : nullptr;
}

void append_numbered(std::uint32_t number, std::string& out) {
  if (number >= 0x80 && number < 0xa0) {
    // HTML reads these control codes as the Windows characters that their authors meant.
    const auto byte = static_cast<char>(number);
    icu::UnicodeString(&byte, 1, "windows-1252").toUTF8String(out);
  } else if (number == 0 || number >= kPastUnicode || U_IS_SURROGATE(number)) {
    out += "\ufffd";
  } else {
    append_character(out, static_cast<int>(number));
  }
}

}  // namespace

void EntityReader::begin() {
  text_.clear();
  number_ = 0;
  has_digits_ = false;
  closed_ = false;
}

bool EntityReader::take(char c) {
  if (closed_) return false;
  if (!text_.starts_with('#')) {
    closed_ = c == ';';
    const bool in_name = is_alnum(c) && text_.size() < kMaxEntityLength;
    if (!closed_ && !in_name && (c != '#' || !text_.empty())) return false;
    text_ += c;
    return true;
  }
  const int base = text_.size() == 1 ? 10 : 16;
  if (const int digit = hex_value(c); digit >= 0 && digit < base) {
    number_ = std::min(number_ * base + digit, kPastUnicode);
    has_digits_ = true;
    return true;
  }
  if (!has_digits_ && base == 10 && to_lower(c) == 'x') {
    text_ += c;
    return true;
  }
  closed_ = has_digits_ && c == ';';
  return closed_;
}

void EntityReader::finish(char next, bool in_attribute, std::string& out) const {
  if (has_digits_) {
    append_numbered(number_, out);
  } else if (const Entity* entity = closed_ ? find_entity(text_) : nullptr) {
    out += entity->text;
  } else {
    finish_name(next, in_attribute, out);
  }
}

void EntityReader::finish_name(char next, bool in_attribute, std::string& out) const {
  const std::string_view text = text_;
  for (std::size_t length = std::min(text.size(), kMaxOldNameLength); length > 1; --length) {
    const Entity* entity = find_entity(text.substr(0, length));
    if (entity == nullptr) continue;
    // In a link, `&copy=1` is a query parameter.
    const char after = length < text.size() ? text[length] : next;
    if (in_attribute && (is_alnum(after) || after == '=')) break;
    out.append(entity->text).append(text.substr(length));
    return;
  }
  out.append("&").append(text);
}

}  // namespace riddle
