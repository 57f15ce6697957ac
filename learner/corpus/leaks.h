// What in stored mail says nothing about live mail: marks added after the milter saw it or by
// another filter, and text that will not come again.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/network.h"
#include "mail/field.h"

namespace riddle {

/// What admins keep out of the learned rules, or let in.
struct Exclusions {
  /// As rules spell them. `url` also stands for `url.domain`, and `header` for every header.
  std::vector<std::string> ignored_fields;
  /// Headers to learn from whatever else speaks against them, in lower case.
  std::vector<std::string> allowed_headers;
  std::vector<std::string> vetoed_words;
  std::vector<std::string> vetoed_rules;
  /// Besides those that the mail itself shows to be the site's own.
  std::vector<std::string> own_domains;

  /// Throws Error if `field` names none.
  void ignore(std::string_view field);
  bool ignores(std::string_view field) const;
};

enum class HeaderUse : std::uint8_t {
  /// Added in transit or after delivery.
  none,
  /// Written by senders, but with a value that is of no use, or that names recipients or dates.
  presence,
  words,
  /// On no list: only its presence is learned, and only if that does not give the label away.
  unknown,
};

/// `name` is in lower case.
HeaderUse use_of_header(std::string_view name);

/// False for dates, times, serial numbers and other words that will not mean the same next month.
bool is_lasting_word(std::string_view word, const Field& field);

/// A relay with such an address or name may be the site's own.
bool overlaps_local_addresses(const Network& block);
bool is_local_name(std::string_view domain);

/// A subject without the tags that filters put on it, such as `[spam]` and `***junk***`.
std::string without_filter_tags(std::string_view subject);

/// The bracketed or starred tag that a folded subject opens with, if any.
std::string_view leading_tag(std::string_view subject);

}  // namespace riddle
