#include "mail/byte_fields/spamassassin_body.h"

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

// The defaults of body_part_scan_size and rawbody_part_scan_size.
constexpr std::size_t kMaxShownBytes = 50'000;
constexpr std::size_t kMaxRawBytes = 500'000;
constexpr std::size_t kShortestPiece = 2048;
constexpr std::size_t kLongestPiece = 4096;

}  // namespace

SpamAssassinBody::SpamAssassinBody(const ParserOptions& options, FieldSink& sink)
    : sink_(sink),
      wants_uris_(sink.wants(FieldKind::sa_uri) || sink.wants(FieldKind::sa_uri_domain)),
      wants_text_(wants_uris_ || sink.wants(FieldKind::sa_body) ||
                  sink.wants(FieldKind::sa_body_nosubject)),
      charset_(options.default_charset, ignored_),
      paragraphs_([this](std::string_view paragraph) { take_paragraph(paragraph); }),
      uris_(sink) {}

void SpamAssassinBody::take_subject(const std::string& subject) {
  sink_.text(FieldKind::sa_body, subject + "\n");
  if (wants_uris_) uris_.find_in(std::string_view(subject).substr(0, Paragraphs::kMaxBytes));
}

bool SpamAssassinBody::begin_part(const Part& part) {
  const std::string extension = lower(extension_of(part.file_name));
  const bool is_html = part.type == "text/html" || extension == "html" || extension == "htm" ||
                       extension == "shtml" || extension == "shtm";
  const bool is_plain =
      part.type.starts_with("text/") && part.type != "text/calendar" && part.type != "text/x-vcard";
  is_shown_ = wants_text_ && (is_html || is_plain);
  is_raw_ = sink_.wants(FieldKind::sa_rawbody) && (is_html || part.is_text()) &&
            part.type != "text/calendar";
  if (has_text_) paragraphs_.feed("\n");
  line_ends_ = {};
  raw_bytes_ = shown_bytes_ = 0;
  if (is_shown_) charset_.begin(part.charset);
  if (is_shown_ && is_html) {
    html_.emplace([this](std::string_view text) { take_shown(text); },
                  [this](std::string_view link) {
                    if (wants_uris_) uris_.add(link);
                  });
  }
  return is_shown_ || is_raw_;
}

void SpamAssassinBody::feed(std::string_view bytes) {
  if (is_shown_) take_characters(charset_.feed(bytes));
  if (!is_raw_ || raw_bytes_ == kMaxRawBytes) return;
  bytes = line_ends_.feed(bytes).substr(0, kMaxRawBytes - raw_bytes_);
  raw_bytes_ += bytes.size();
  raw_ += bytes;
  cut_raw();
}

void SpamAssassinBody::end_part() {
  if (is_shown_) take_characters(charset_.finish());
  if (html_) html_->finish();
  html_.reset();
  if (!raw_.empty()) sink_.text(FieldKind::sa_rawbody, raw_);
  raw_.clear();
}

// After a line, else after a tag, else after a word.
void SpamAssassinBody::cut_raw() {
  std::string_view rest = raw_;
  while (rest.size() > kLongestPiece) {
    std::size_t last = std::string_view::npos;
    for (const char end : {'\n', '>', ' '}) {
      if (last == std::string_view::npos)
        last = rest.substr(0, kLongestPiece).find(end, kShortestPiece);
    }
    const std::size_t length = (last == std::string_view::npos ? kShortestPiece : last) + 1;
    sink_.text(FieldKind::sa_rawbody, rest.substr(0, length));
    rest.remove_prefix(length);
  }
  raw_.erase(0, raw_.size() - rest.size());
}

void SpamAssassinBody::take_characters(std::string_view text) {
  html_ ? html_->feed(text) : take_shown(text);
}

void SpamAssassinBody::take_shown(std::string_view text) {
  const std::size_t room = kMaxShownBytes - shown_bytes_;
  shown_bytes_ += std::min(room, text.size());
  has_text_ |= !text.empty();
  paragraphs_.feed(truncate(text, room));
}

void SpamAssassinBody::take_paragraph(std::string_view paragraph) {
  sink_.text(FieldKind::sa_body, paragraph);
  sink_.text(FieldKind::sa_body_nosubject, paragraph);
  if (wants_uris_) uris_.find_in(paragraph);
}

}  // namespace riddle
