#include "mail/fields/body_fields.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/fields/domain.h"

namespace riddle {
namespace {

using enum FieldKind;

bool wants_any(const FieldSink& sink, std::initializer_list<FieldKind> kinds) {
  return std::ranges::any_of(kinds, [&](FieldKind kind) { return sink.wants(kind); });
}

}  // namespace

BodyFields::BodyFields(ParseContext& context, FieldSink& sink)
    : context_(context),
      sink_(sink),
      wants_links_(wants_any(sink, {url, url_domain, url_count})),
      wants_capitals_(sink.wants(body_capitals)),
      wants_text_(wants_links_ || wants_capitals_ ||
                  wants_any(sink, {body, html_tag, html_hidden, defect})),
      charset_(context.options.default_charset, context.defects),
      html_(*this),
      url_finder_([this](std::string_view found) { link(found); }) {}

void BodyFields::part(const Part& part) {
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
  charset_.begin(part.charset);
  in_html_ = part.type == "text/html";
}

void BodyFields::text(std::string_view bytes) { decoded(charset_.feed(bytes)); }

void BodyFields::decoded(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) context_.defects.add(Defect::nul_byte);
  if (in_html_) {
    html_.feed(text);
  } else {
    visible_text(text);
  }
}

void BodyFields::end_text() {
  decoded(charset_.finish());
  if (in_html_ && !html_.finish()) context_.defects.add(Defect::unclosed_html);
  url_finder_.finish();
  sink_.end_value(body);
}

void BodyFields::visible_text(std::string_view text) {
  if (text.empty()) return;
  sink_.append(body, text);
  if (wants_capitals_) capitals_.add(text);
  if (wants_links_) url_finder_.feed(text);
}

void BodyFields::hidden_text(std::string_view text) { sink_.text(html_hidden, text); }

void BodyFields::tag(std::string_view name) { sink_.text(html_tag, name); }

void BodyFields::link(std::string_view target) {
  if (!wants_links_) return;
  std::string host = host_of(target);
  if (host.empty()) return;
  ++links_;
  sink_.text(url, target);
  if (host == last_host_) return;
  last_host_ = std::move(host);
  if (!sink_.wants_part_of(url_domain, last_host_)) return;
  const std::string ascii = spellings_of(last_host_).ascii;
  const std::string registered = registered_domain(ascii);
  emit_domain(url_domain, registered, sink_);
  if (registered != ascii) emit_domain(url_domain, ascii, sink_);
}

void BodyFields::finish() {
  sink_.number(body_capitals, capitals_.share());
  sink_.number(url_count, static_cast<double>(links_));
  sink_.number(attachment_count, static_cast<double>(attachments_));
}

}  // namespace riddle
