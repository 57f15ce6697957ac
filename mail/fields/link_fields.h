// The fields that come from links.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mail/field.h"
#include "mail/fields/shown_text.h"

namespace riddle {

class LinkFields {
 public:
  explicit LinkFields(FieldSink& sink);

  /// False if the sink wants none of them.
  bool are_wanted() const { return wanted_; }
  /// Anything but a link to the web is passed over. `shown`, unless null, gets each `url` too.
  void add(std::string_view link, ShownText* shown);
  void finish();

 private:
  bool emit(std::string_view link, ShownText* shown);

  FieldSink& sink_;
  bool wanted_;
  std::size_t count_ = 0;
  std::string last_host_;
};

}  // namespace riddle
