// The one domain that a message claims to be from, which is what DMARC is about.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "mail/fields/domain.h"

namespace riddle {

class FromDomain {
 public:
  /// Call for each From header, and then `add` for each address in it.
  void begin_header() { has_others_ |= std::exchange(has_header_, true); }
  void add(std::string_view domain) {
    const std::string ascii = spellings_of(domain).ascii;
    if (!first_ && !domain.empty()) first_ = ascii;
    has_others_ |= first_ != ascii;
  }

  bool has_header() const { return has_header_; }
  /// In ASCII, as is `sole`.
  const std::optional<std::string>& first() const { return first_; }
  /// Nothing unless one From header has addresses of just that domain.
  std::optional<std::string> sole() const { return has_others_ ? std::nullopt : first_; }

 private:
  bool has_header_ = false;
  bool has_others_ = false;
  std::optional<std::string> first_;
};

}  // namespace riddle
