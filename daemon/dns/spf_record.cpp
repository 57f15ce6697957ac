#include "daemon/dns/spf_record.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.h"
#include "mail/auth_result.h"

namespace riddle {
namespace {

using Mechanism = SpfDirective::Mechanism;

constexpr std::string_view kSpfVersion = "v=spf1";
constexpr auto kMechanismNames =
    std::to_array<std::string_view>({"all", "include", "a", "mx", "ptr", "ip4", "ip6", "exists"});
constexpr std::size_t kMaxNameBytes = 253;
// Far above real ones. A record is read again after each answer, and its macros are expanded.
constexpr std::size_t kMaxRecordBytes = 8192;
constexpr std::size_t kMaxDomainSpecBytes = 300;
constexpr ByteSet kDigits(is_digit);
constexpr ByteSet kInTermName([](char c) { return is_alnum(c) || is_one_of(c, "-_."); });

struct Macro {
  /// `%`, `_` or `-` for an escape.
  char letter = 0;
  std::size_t parts_kept = SIZE_MAX;
  bool is_reversed = false;
  std::string_view delimiters = ".";
};

// `text` starts with a percent sign.
std::optional<Macro> take_macro(std::string_view& text) {
  if (text.size() < 2) return std::nullopt;
  Macro macro{text[1]};
  if (is_one_of(macro.letter, "%_-")) {
    text.remove_prefix(2);
    return macro;
  }
  const std::size_t close = text.find('}');
  if (macro.letter != '{' || close == std::string_view::npos ||
      !is_one_of(to_lower(text[2]), "slodiphv"))
    return std::nullopt;
  macro.letter = text[2];
  std::string_view rest = text.substr(3, close - 3);
  text.remove_prefix(close + 1);
  rest.remove_prefix(
      std::from_chars(rest.begin(), rest.begin() + kDigits.span(rest), macro.parts_kept).ptr -
      rest.begin());
  macro.is_reversed = !rest.empty() && to_lower(rest.front()) == 'r';
  rest.remove_prefix(macro.is_reversed ? 1 : 0);
  if (!rest.empty()) macro.delimiters = rest;
  const bool is_sound =
      macro.parts_kept > 0 && rest.find_first_not_of(".-+,/_=") == std::string_view::npos;
  return is_sound ? std::optional(macro) : std::nullopt;
}

// Nothing if the text is malformed.
std::optional<std::string_view> after_last_macro(std::string_view text) {
  if (!std::ranges::all_of(text, is_graphic)) return std::nullopt;
  while (contains(text, "%")) {
    text.remove_prefix(text.find('%'));
    if (!take_macro(text)) return std::nullopt;
  }
  return text;
}

bool is_domain_spec(std::string_view text) {
  std::optional<std::string_view> end = after_last_macro(text);
  if (text.empty() || text.size() > kMaxDomainSpecBytes || !end) return false;
  if (end->empty()) return true;
  if (end->ends_with('.')) end->remove_suffix(1);
  const std::string_view top = end->substr(end->rfind('.') + 1);
  return contains(*end, ".") && kDigits.span(top) < top.size() && is_alnum(top.front()) &&
         is_alnum(top.back()) &&
         std::ranges::all_of(top, [](char c) { return is_alnum(c) || c == '-'; });
}

// Removes `/24` from the end, for the `mark` `/`. False if the length is malformed.
bool take_prefix_length(std::string_view& text, std::string_view mark, unsigned& length) {
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return true;
  const std::string_view digits = text.substr(at + mark.size());
  if (digits.empty() || kDigits.span(digits) < digits.size()) return true;
  const unsigned most = length;
  text = text.substr(0, at);
  return std::from_chars(digits.begin(), digits.end(), length).ec == std::errc() &&
         length <= most && (digits.size() == 1 || digits.front() != '0');
}

bool read_network(std::string_view text, SpfDirective& directive) {
  const bool is_ip4 = directive.mechanism == Mechanism::ip4;
  unsigned length = is_ip4 ? directive.ip4_prefix : directive.ip6_prefix;
  if (!take_prefix_length(text, "/", length) || contains(text, ":") == is_ip4 ||
      !std::ranges::all_of(text, [](char c) { return hex_value(c) >= 0 || c == '.' || c == ':'; }))
    return false;
  const std::optional<Network> network = parse_network(fmt::format("{}/{}", text, length));
  directive.network = network.value_or(Network{});
  return network.has_value();
}

// `rest` follows the mechanism's name.
bool read_arguments(std::string_view rest, SpfDirective& directive) {
  using enum Mechanism;
  const Mechanism mechanism = directive.mechanism;
  if ((mechanism == a || mechanism == mx) &&
      !(take_prefix_length(rest, "//", directive.ip6_prefix) &&
        take_prefix_length(rest, "/", directive.ip4_prefix)))
    return false;
  if (rest.empty())
    return mechanism == all || mechanism == a || mechanism == mx || mechanism == ptr;
  if (mechanism == all || rest.front() != ':') return false;
  if (mechanism == ip4 || mechanism == ip6) return read_network(rest.substr(1), directive);
  directive.domain = rest.substr(1);
  return is_domain_spec(directive.domain);
}

std::optional<SpfDirective> parse_directive(std::string_view term) {
  constexpr std::array kResults{kPass, kFail, kSoftFail, kNeutral};
  const std::size_t qualifier = std::string_view("+-~?").find(term.front());
  if (qualifier != std::string_view::npos) term.remove_prefix(1);
  const std::string name = lower(term.substr(0, kInTermName.span(term)));
  const auto* known = std::ranges::find(kMechanismNames, name);
  if (known == kMechanismNames.end()) return std::nullopt;
  SpfDirective directive{qualifier < kResults.size() ? kResults[qualifier] : kPass,
                         static_cast<Mechanism>(known - kMechanismNames.begin())};
  return read_arguments(term.substr(name.size()), directive) ? std::optional(directive)
                                                             : std::nullopt;
}

std::string url_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += is_alnum(c) || is_one_of(c, "-._~")
                   ? std::string(1, c)
                   : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

std::string expand(const Macro& macro, const std::function<std::string(char)>& value_of) {
  if (!is_alpha(macro.letter)) return macro.letter == '%' ? "%" : macro.letter == '_' ? " " : "%20";
  std::string value = value_of(to_lower(macro.letter));
  std::ranges::replace_if(value, [&](char c) { return is_one_of(c, macro.delimiters); }, '\n');
  std::vector<std::string_view> parts = split(value, '\n');
  if (macro.is_reversed) std::ranges::reverse(parts);
  const std::string joined =
      join(std::span(parts).last(std::min(macro.parts_kept, parts.size())), ".");
  return is_upper(macro.letter) ? url_escaped(joined) : joined;
}

}  // namespace

bool is_spf_record(std::string_view text) {
  return equals_ignoring_case(text.substr(0, text.find(' ')), kSpfVersion);
}

std::optional<SpfRecord> parse_spf_record(std::string_view text) {
  if (text.size() > kMaxRecordBytes) return std::nullopt;
  SpfRecord record;
  std::string_view explanation;
  for (const std::string_view term : words_between(text.substr(kSpfVersion.size()), " ")) {
    const std::string name = lower(term.substr(0, kInTermName.span(term)));
    if (!is_alpha(term.front()) || !term.substr(name.size()).starts_with('=')) {
      const std::optional<SpfDirective> directive = parse_directive(term);
      if (!directive) return std::nullopt;
      record.directives.push_back(*directive);
    } else if (const std::string_view value = term.substr(name.size() + 1);
               name == "redirect" || name == "exp") {
      std::string_view& modifier = name == "exp" ? explanation : record.redirect;
      if (!modifier.empty() || !is_domain_spec(value)) return std::nullopt;
      modifier = value;
    } else if (!after_last_macro(value)) {
      return std::nullopt;
    }
  }
  return record;
}

std::string expand_spf_domain(std::string_view domain,
                              const std::function<std::string(char)>& value_of) {
  std::string name;
  while (!domain.empty()) {
    const std::size_t plain = std::min(domain.find('%'), domain.size());
    name += domain.substr(0, plain);
    domain.remove_prefix(plain);
    if (const std::optional<Macro> macro = take_macro(domain)) name += expand(*macro, value_of);
  }
  if (name.ends_with('.')) name.pop_back();
  if (name.size() > kMaxNameBytes)
    name.erase(0, name.find('.', name.size() - kMaxNameBytes - 1) + 1);
  return lower(name);
}

}  // namespace riddle
