#include "mail/fields/body_fields.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/fields/impersonation.h"
#include "mail/html/html_head.h"

namespace riddle {
namespace {

using enum FieldKind;

// Browsers look at 1,024 bytes, and then read on to the end of the head.
constexpr std::size_t kBytesSearchedForCharset = 8192;

bool wants_any(const FieldSink& sink, std::initializer_list<FieldKind> kinds) {
  return std::ranges::any_of(kinds, [&](FieldKind kind) { return sink.wants(kind); });
}

}  // namespace

BodyFields::BodyFields(ParseContext& context, FieldSink& sink)
    : context_(context),
      sink_(sink),
      links_(sink),
      wants_capitals_(sink.wants(body_capitals)),
      wants_text_(links_.are_wanted() || wants_capitals_ ||
                  wants_any(sink, {body, body_shown, body_shown_size, digest, disguise, html_tag,
                                   html_hidden, html_hidden_size, url_posing_as, defect})),
      charset_(context.options.default_charset, context.defects),
      link_finder_([this](std::string_view found) { link(found, true); }) {
  if (wants_any(sink, {body_shown, body_shown_size, url_shown, digest, disguise}))
    shown_.emplace(context, sink);
}

void BodyFields::part(const Part& part, std::size_t depth) {
  if (shown_) shown_->part(part, depth);
  if (!std::exchange(has_type_, true)) sink_.text(body_type, part.type);
  if (part.is_text() && !part.charset.empty() && !std::exchange(has_charset_, true)) {
    sink_.text(body_charset, part.charset);
  }
  sink_.text(content_type, part.type);
  if (!part.is_multipart() &&
      (part.marked_attached || !part.file_name.empty() || !part.is_text())) {
    attachment(part);
  }
}

void BodyFields::attachment(const Part& part) {
  ++attachments_;
  sink_.text(attachment_type, part.type);
  if (!part.file_name.empty()) sink_.text(attachment_name, part.file_name);
  if (const std::string_view extension = extension_of(part.file_name); !extension.empty()) {
    sink_.text(attachment_extension, lower(extension));
  }
}

void BodyFields::begin_text(const Part& part) {
  if (shown_) shown_->begin_text(part);
  charset_.begin(part.charset);
  lines_.begin(part.wrapping);
  if (part.format != Format::html) return;
  html_.emplace(static_cast<HtmlTextListener&>(*this), context_.defects);
  if (part.charset.empty()) undeclared_.emplace();
}

void BodyFields::text(std::string_view bytes) {
  if (!undeclared_) return decoded(charset_.feed(bytes));
  *undeclared_ += bytes;
  if (undeclared_->size() >= kBytesSearchedForCharset) take_own_charset();
}

void BodyFields::take_own_charset() {
  const std::string start = *std::exchange(undeclared_, std::nullopt);
  // A byte-order mark goes first.
  const bool is_marked = start.starts_with("\xef\xbb\xbf");
  if (!is_marked) {
    charset_.begin(declared_charset(std::string_view(start).substr(0, kBytesSearchedForCharset)));
  }
  text(start);
}

void BodyFields::decoded(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) context_.defects.add(Defect::nul_byte);
  if (html_) {
    html_->feed(text);
  } else {
    visible_text(lines_.feed(text));
  }
}

void BodyFields::end_text() {
  if (undeclared_) take_own_charset();
  decoded(charset_.finish());
  visible_text(lines_.finish());
  if (html_) html_->finish();
  html_.reset();
  link_finder_.finish();
  sink_.end_value(body);
  if (shown_) shown_->end_text();
}

void BodyFields::visible_text(std::string_view text) {
  if (text.empty()) return;
  sink_.append(body, text);
  if (shown_) shown_->text(text);
  if (wants_capitals_) capitals_.add(text);
  if (links_.are_wanted()) link_finder_.feed(text);
}

void BodyFields::hidden_text(std::string_view text) {
  hidden_size_ += text.size();
  sink_.text(html_hidden, text);
}

void BodyFields::tag(std::string_view name) { sink_.text(html_tag, name); }

void BodyFields::link(std::string_view target, bool is_shown) {
  links_.add(target, is_shown && shown_ ? &*shown_ : nullptr);
}

void BodyFields::link_text(std::string_view url, std::string_view text) {
  emit_domain_in_link_text(text, url, sink_);
}

void BodyFields::finish() {
  if (shown_) shown_->finish();
  if (context_.disguises.mixed_scripts) sink_.text(disguise, kMixedScripts);
  if (context_.disguises.spaced_letters) sink_.text(disguise, kSpacedLetters);
  sink_.number(body_capitals, capitals_.share());
  links_.finish();
  sink_.number(html_hidden_size, static_cast<double>(hidden_size_));
  sink_.number(attachment_count, static_cast<double>(attachments_));
}

}  // namespace riddle
