// What SpamAssassin's uri rules are matched against: links, mail addresses and bare host names.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>

#include "mail/field.h"

namespace riddle {

/// Emits each once: as it is written, and in the forms that a browser would make of it.
class SpamAssassinUris {
 public:
  explicit SpamAssassinUris(FieldSink& sink) : sink_(sink) {}

  void add(std::string_view uri);
  void find_in(std::string_view paragraph);

 private:
  void find_in_word(std::string_view word);
  void add_from_text(std::string_view scheme, std::string_view text);
  /// Returns the link inside it, if any.
  std::string add_forms(std::string_view uri);
  /// False if it was emitted before, or past the limit.
  bool emit(std::string_view uri);

  FieldSink& sink_;
  /// Their hashes.
  std::unordered_set<std::size_t> seen_;
};

}  // namespace riddle
