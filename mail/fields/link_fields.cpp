#include "mail/fields/link_fields.h"

#include <utility>

#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/fields/impersonation.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxUrlValue = 8192;

}  // namespace

LinkFields::LinkFields(FieldSink& sink)
    : sink_(sink),
      wanted_(sink.wants(FieldKind::url) || sink.wants(FieldKind::url_shown) ||
              sink.wants(FieldKind::url_domain) || sink.wants(FieldKind::url_count) ||
              sink.wants(FieldKind::url_look_alike_of)) {}

void LinkFields::add(std::string_view link, ShownText* shown) {
  if (!wanted_ || !emit(link, shown)) return;
  ++count_;
  for (const std::string& target : links_inside(link)) emit(target, shown);
}

bool LinkFields::emit(std::string_view link, ShownText* shown) {
  std::string host = host_of(link);
  if (host.empty()) return false;
  // Padding before the host must not push it, and the path, out of the value.
  constexpr std::size_t kMaxPadding = kMaxUrlValue / 2;
  if (link.size() > kMaxPadding && link.size() - from_host_on(link).size() > kMaxPadding) {
    link = from_host_on(link);
  }
  sink_.text(FieldKind::url, truncate(link, kMaxUrlValue));
  if (shown != nullptr) shown->link(truncate(link, kMaxUrlValue));
  if (host == last_host_) return true;
  last_host_ = std::move(host);
  emit_look_alikes(FieldKind::url_look_alike_of, last_host_, sink_);
  if (!sink_.wants_part_of(FieldKind::url_domain, last_host_)) return true;
  const std::string ascii = spellings_of(last_host_).ascii;
  const std::string registered = registered_domain(ascii);
  emit_domain(FieldKind::url_domain, registered, sink_);
  if (registered != ascii) emit_domain(FieldKind::url_domain, ascii, sink_);
  return true;
}

void LinkFields::finish() { sink_.number(FieldKind::url_count, static_cast<double>(count_)); }

}  // namespace riddle
