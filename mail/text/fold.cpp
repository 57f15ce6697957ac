#include "mail/text/fold.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <stdexcept>

#include "base/strings.h"
#include "mail/text/byte_loops.h"

namespace riddle {
namespace {

// Sorting combining marks is quadratic, so a run is cut at a length that no language reaches.
constexpr unsigned kMaxMarks = 30;
constexpr std::size_t kMaxHeld = 512;
constexpr int kBrailleBlank = 0x2800;

const icu::Normalizer2& normalizer() {
  static const icu::Normalizer2* const kInstance = [] {
    UErrorCode status = U_ZERO_ERROR;
    const auto* instance = icu::Normalizer2::getNFKCCasefoldInstance(status);
    if (instance == nullptr) throw std::runtime_error("ICU has no case folding data");
    return instance;
  }();
  return *kInstance;
}

}  // namespace

std::string_view TextFolder::fold(std::string_view piece, bool last) {
  size_ = 0;
  if (space_owed_) output_[size_++] = ' ';
  while (!piece.empty()) {
    std::size_t length = ascii_prefix(piece);
    if (length > 0) {
      if (!held_.empty()) release();
      const std::size_t settled = last && length == piece.size() ? length : length - 1;
      append_ascii(piece.substr(0, settled));
      if (settled < length) held_ = piece[settled];
      marks_ = 0;
    } else {
      const int character = next_character(piece, length);
      if (is_sign_of_letters(static_cast<char32_t>(character))) {
        release();
        append_as_is(piece.substr(0, length));
      } else {
        hold(character, piece.substr(0, length));
      }
    }
    piece.remove_prefix(length);
  }
  if (last && !held_.empty()) release();
  space_owed_ = size_ > 0 && output_[size_ - 1] == ' ';
  if (space_owed_) --size_;
  if (last) {
    space_owed_ = false;
    after_space_ = true;
    marks_ = 0;
  }
  return {output_.data(), size_};
}

void TextFolder::hold(int character, std::string_view bytes) {
  const bool starts_anew = normalizer().hasBoundaryBefore(character) != 0 || marks_ == kMaxMarks;
  if (starts_anew && (marks_ == kMaxMarks || held_.size() >= kMaxHeld)) release();
  marks_ = starts_anew ? 0 : marks_ + 1;
  held_ += bytes;
}

void TextFolder::release() {
  if (is_ascii(held_)) {
    append_ascii(held_);
    held_.clear();
    return;
  }
  normalized_.clear();
  icu::StringByteSink<std::string> sink(&normalized_);
  UErrorCode status = U_ZERO_ERROR;
  normalizer().normalizeUTF8(0, held_, sink, nullptr, status);
  held_.clear();

  const std::string_view text = normalized_;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    const int character = next_character(text, next);
    if (character < 0x80) {
      append_ascii(text.substr(start, 1));
    } else if (u_isUWhiteSpace(character) != 0 || character == kBrailleBlank) {
      append_ascii(" ");
    } else if (character >= 0xa0) {
      append_as_is(text.substr(start, next - start));
    }
  }
}

void TextFolder::append_as_is(std::string_view character) {
  size_ += character.copy(make_room(character.size()), character.size());
  after_space_ = false;
}

void TextFolder::append_ascii(std::string_view text) {
  const char* end = fastest_loops().fold(text, make_room(text.size() + kLoopSlack), after_space_);
  size_ = end - output_.data();
}

char* TextFolder::make_room(std::size_t bytes) {
  constexpr std::size_t kLeast = 256;
  if (size_ + bytes > output_.size()) output_.resize(std::max(kLeast, (size_ + bytes) * 3 / 2));
  return output_.data() + size_;
}

std::string fold(std::string_view text) { return std::string(TextFolder().finish(text)); }

}  // namespace riddle
