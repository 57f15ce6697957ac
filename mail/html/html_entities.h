// HTML character references: `&amp;`, `&#65;` and `&#x41;`.
#pragma once

#include <cstdint>
#include <string>

namespace riddle {

/// Reads what follows an ampersand, a byte at a time, as a browser does.
class EntityReader {
 public:
  void begin();

  /// Whether `c` belongs to the reference. If not, call `finish`.
  bool take(char c);

  /// Appends what the reference stands for, or the text itself if it is none.
  /// `next` is the byte that `take` refused.
  void finish(char next, bool in_attribute, std::string& out) const;

 private:
  void finish_name(char next, bool in_attribute, std::string& out) const;

  /// The name, or the `#` or `#x` before a number.
  std::string text_;
  std::uint32_t number_ = 0;
  bool has_digits_ = false;
  bool closed_ = false;
};

}  // namespace riddle
