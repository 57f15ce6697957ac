// Domain names: their two IDNA spellings, and the part that someone registered.
#pragma once

#include <string>
#include <string_view>

#include "mail/field.h"

namespace riddle {

/// Both are in lower case with no final dot, and are equal for a plain ASCII name.
struct DomainSpellings {
  std::string ascii;
  std::string unicode;
};

DomainSpellings spellings_of(std::string_view domain);

/// `example.co.uk` for `www.example.co.uk`. An address or a public suffix is returned as it is.
std::string registered_domain(const std::string& ascii_host);

/// Whether `host` ends in a suffix on the Public Suffix List.
bool has_known_suffix(std::string_view host);

/// Whether `ascii` has two or more labels of letters, digits, `-` and `_`, and fits in a query.
bool is_dns_name(std::string_view ascii);

/// Emits each spelling, so that a rule may use either.
void emit_domain(FieldKind kind, std::string_view domain, FieldSink& sink);

}  // namespace riddle
