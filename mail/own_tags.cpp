#include "mail/own_tags.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "mail/fields/auth_header.h"
#include "mail/mime/encoded_words.h"
#include "mail/mime/header_reader.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxWordsInPrefix = 20;

// The prefix was put before the subject as whole words, encoded or not.
std::string_view without_prefix(std::string_view value, std::span<const std::string> prefixes,
                                const ParserOptions& options) {
  Defects ignored;
  HeaderDecoder decoder(options.default_charset, ignored);
  std::string_view rest = value;
  std::size_t end = 0;
  for (std::size_t words = 0; words < kMaxWordsInPrefix && end < value.size(); ++words) {
    end = std::min(value.find_first_of(" \t\r\n", end + 1), value.size());
    const std::string start(trim(decoder.decode(value.substr(0, end))));
    for (const std::string& prefix : prefixes) {
      if (!start.empty() && length_of_prefix(start, prefix) == start.size())
        rest = value.substr(end);
    }
  }
  return rest;
}

std::size_t length_of_points(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  const std::size_t dot = text.find_first_not_of("0123456789", sign);
  const bool fits =
      dot > sign && dot < text.size() - 1 && text[dot] == '.' && is_digit(text[dot + 1]);
  return fits ? dot + 2 : 0;
}

}  // namespace

bool is_spam_header(std::string_view name) {
  return std::ranges::any_of(kSpamHeaders,
                             [&](auto ours) { return equals_ignoring_case(ours, name); });
}

std::string format_points(double points) {
  // Adding 0 turns -0 into 0.
  return fmt::format("{:.1f}", std::round(points * 10) / 10 + 0.0);
}

std::string with_points(std::string_view pattern, double points) {
  std::string text(pattern);
  for (std::size_t at = 0; (at = text.find(kPointsPlaceholder, at)) != std::string::npos;) {
    text.replace(at, kPointsPlaceholder.size(), format_points(points));
  }
  return text;
}

std::size_t length_of_prefix(std::string_view text, std::string_view prefix) {
  std::size_t length = 0;
  while (!prefix.empty()) {
    const std::string_view rest = text.substr(length);
    const bool is_points = prefix.starts_with(kPointsPlaceholder);
    const std::size_t step = is_points ? length_of_points(rest) : rest.starts_with(prefix.front());
    if (step == 0) return 0;
    length += step;
    prefix.remove_prefix(is_points ? kPointsPlaceholder.size() : 1);
  }
  return length;
}

std::string tagged_label(std::string_view message) {
  std::string label;
  for (std::string_view header; !(header = take_raw_header(message)).empty();) {
    if (to_lower(header.front()) != 'x' ||
        !equals_ignoring_case(header_name_in(header), kVerdictHeader))
      continue;
    label = trim(raw_value_in(header).substr(0, raw_value_in(header).find(';')));
  }
  return label;
}

bool claims_own_results(std::string_view name, std::string_view value,
                        const ParserOptions& options) {
  return equals_ignoring_case(name, kListedHeader) ||
         (!options.own_authserv_id.empty() && equals_ignoring_case(name, kAuthHeader) &&
          claims_server(value, options.own_authserv_id));
}

std::string without_own_results(std::string_view message, const ParserOptions& options) {
  std::string rest;
  for (std::string_view header; !(header = take_raw_header(message)).empty();) {
    if (!claims_own_results(header_name_in(header), raw_value_in(header), options)) rest += header;
  }
  return rest.append(message);
}

std::optional<std::string> without_own_tags(std::string_view message,
                                            const ParserOptions& options) {
  if (options.own_tags.empty() && !options.spam_headers) return {};
  const std::string label = tagged_label(message);
  const auto known = options.own_tags.find(label);
  const bool has_tags = known != options.own_tags.end();
  if (!has_tags && (label.empty() || !options.spam_headers)) return {};
  const OwnTags tags = has_tags ? known->second : OwnTags{};
  std::string untagged;
  for (std::string_view header; !(header = take_raw_header(message)).empty();) {
    const std::string name = lower(header_name_in(header));
    if (name == "subject" && !tags.subject_prefixes.empty()) {
      untagged.append("Subject:")
          .append(without_prefix(raw_value_in(header), tags.subject_prefixes, options));
    } else if (std::ranges::count(tags.headers, name) == 0 &&
               !(options.spam_headers && is_spam_header(name))) {
      untagged += header;
    }
  }
  return untagged.append(message);
}

}  // namespace riddle
