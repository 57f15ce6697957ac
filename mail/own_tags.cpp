#include "mail/own_tags.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/mime/encoded_words.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxWordsInPrefix = 20;

// Removes the first header of `message` with its folds; empty at the end of the headers.
std::string_view take_header(std::string_view& message) {
  if (message.starts_with('\n') || message.starts_with("\r\n")) return {};
  std::size_t end = 0;
  do {
    end = std::min(message.find('\n', end), message.size() - 1) + 1;
  } while (end < message.size() && is_blank(message[end]));
  const std::string_view header = message.substr(0, end);
  message.remove_prefix(header.size());
  return header;
}

std::string_view value_in(std::string_view header) { return header.substr(header.find(':') + 1); }

// The prefix was put before the subject as whole words, encoded or not.
std::string_view without_prefix(std::string_view value, std::string_view prefix,
                                const ParserOptions& options) {
  Defects ignored;
  HeaderDecoder decoder(options.default_charset, ignored);
  std::size_t end = 0;
  for (std::size_t words = 0; words < kMaxWordsInPrefix && end < value.size(); ++words) {
    end = std::min(value.find_first_of(" \t\r\n", end + 1), value.size());
    const std::string start = decoder.decode(value.substr(0, end));
    if (trim(start) == trim(prefix)) return value.substr(end);
  }
  return value;
}

}  // namespace

std::string tagged_label(std::string_view message) {
  std::string label;
  for (std::string_view header; !message.empty() && !(header = take_header(message)).empty();) {
    if (to_lower(header.front()) != 'x' ||
        !equals_ignoring_case(header_name_in(header), kVerdictHeader))
      continue;
    label = trim(value_in(header).substr(0, value_in(header).find(';')));
  }
  return label;
}

std::optional<std::string> without_own_tags(std::string_view message,
                                            const ParserOptions& options) {
  if (options.own_tags.empty()) return {};
  const auto known = options.own_tags.find(tagged_label(message));
  if (known == options.own_tags.end()) return {};
  const OwnTags& tags = known->second;
  std::string untagged;
  for (std::string_view header; !message.empty() && !(header = take_header(message)).empty();) {
    const std::string name = lower(header_name_in(header));
    if (name == "subject" && !tags.subject_prefix.empty()) {
      untagged.append("Subject:")
          .append(without_prefix(value_in(header), tags.subject_prefix, options));
    } else if (std::ranges::count(tags.headers, name) == 0) {
      untagged += header;
    }
  }
  return untagged.append(message);
}

}  // namespace riddle
