// The domains that a sender or a link passes itself off as.
#pragma once

#include <string>
#include <string_view>

#include "mail/field.h"

namespace riddle {

/// Emits each registered domain that a hasty reader could take that of `host` for.
void emit_look_alikes(FieldKind kind, std::string_view host, FieldSink& sink);

/// Emits from.posing_as. `name` is the decoded display name of an address at `domain`.
void emit_domains_in_name(std::string_view name, std::string_view domain, FieldSink& sink);

/// Emits url.posing_as, for a link to `url` that shows `text`.
void emit_domain_in_link_text(std::string_view text, std::string_view url, FieldSink& sink);

}  // namespace riddle
