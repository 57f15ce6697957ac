#include "mail/fields/auth_header.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/strings.h"
#include "mail/fields/domain.h"
#include "mail/text/charset.h"

namespace riddle {
namespace {

// Within these, OpenDKIM can parse a header, and so remove it.
constexpr std::size_t kMaxPlainBytes = 2000;
constexpr std::size_t kMaxPlainResults = 15;
constexpr std::size_t kMaxPlainProperties = 15;
constexpr std::size_t kMaxPlainMarks = 300;
constexpr auto kPropertyTypes =
    std::to_array<std::string_view>({"smtp", "header", "body", "policy"});

constexpr ByteSet kInKeyword([](char c) { return is_alnum(c) || c == '-'; });
// RFC 2045's token, and the `/` that OpenDKIM writes in ids and signatures.
constexpr ByteSet kInToken([](char c) {
  return !is_ascii(c) || (is_graphic(c) && !is_one_of(c, "()<>@,;:\\\"[]?="));
});
constexpr ByteSet kInLocalPart([](char c) { return kInToken.has(c) || c == '?' || c == '='; });
constexpr ByteSet kInDomainName([](char c) {
  return !is_ascii(c) || is_alnum(c) || is_one_of(c, ".-_");
});

// OpenDKIM cuts a value at each dot and equals sign, and wants a word on either side.
bool has_words_around_marks(std::string_view text) {
  const auto is_mark = [](char c) { return c == '.' || c == '='; };
  const auto are_marks = [&](char a, char b) { return is_mark(a) && is_mark(b); };
  return text.empty() || (!is_mark(text.front()) && !is_mark(text.back()) &&
                          std::ranges::adjacent_find(text, are_marks) == text.end());
}

// A property may have an address or only its domain.
std::string domain_in(std::string_view property) {
  return spellings_of(valid_utf8(property.substr(property.rfind('@') + 1))).ascii;
}

// By names such as `header.from`.
using Properties = std::map<std::string, std::string>;

// OpenDMARC writes `(p=reject dis=none)`, and Rspamd `(policy=reject)`.
std::string policy_in_comment(std::string_view text) {
  for (const std::string_view policy : kDmarcPolicies) {
    if (contains(text, fmt::format("(p={}", policy)) ||
        contains(text, fmt::format("(policy={}", policy)))
      return std::string(policy);
  }
  return {};
}

AuthResult result_of(AuthMethod method, std::string word, Properties properties,
                     std::string_view text) {
  AuthResult result{method, std::move(word)};
  if (method == AuthMethod::spf) {
    result.is_for_helo = properties["smtp.mailfrom"].empty() && properties.contains("smtp.helo");
    result.domain = domain_in(properties[result.is_for_helo ? "smtp.helo" : "smtp.mailfrom"]);
  } else if (method == AuthMethod::dkim) {
    result.domain =
        domain_in(properties[properties.contains("header.d") ? "header.d" : "header.i"]);
  } else {
    result.domain = domain_in(properties["header.from"]);
    result.policy = properties.contains("policy.dmarc") ? lower(properties["policy.dmarc"])
                                                        : policy_in_comment(text);
  }
  return result;
}

std::string_view property_of_domain(const AuthResult& result) {
  if (result.method == AuthMethod::spf) return result.is_for_helo ? "smtp.helo" : "smtp.mailfrom";
  return result.method == AuthMethod::dkim ? "header.d" : "header.from";
}

// The grammar of RFC 8601, 2.2. Each step takes what it names, and the white space and comments
// after it.
class AuthHeaderParser {
 public:
  explicit AuthHeaderParser(std::string_view text) : rest_(text) {
    const auto marks = std::ranges::count_if(text, [](char c) { return is_one_of(c, ".=;("); });
    header_.is_plain =
        text.size() <= kMaxPlainBytes && static_cast<std::size_t>(marks) <= kMaxPlainMarks;
  }

  std::string server() {
    skip_space();
    return value();
  }

  std::optional<AuthHeader> parse() {
    header_.server = server();
    if (after_space_ && !rest_.empty() && is_digit(rest_.front())) require(keyword() == "1");
    std::size_t results = 0;
    do {
      require(take(';'));
      method_result();
      ++results;
    } while (valid_ && !rest_.empty());
    header_.is_plain &= results <= kMaxPlainResults;
    return valid_ ? std::optional(std::move(header_)) : std::nullopt;
  }

 private:
  void method_result() {
    const std::string_view start = rest_;
    const std::string method = keyword();
    if (take('/')) {
      require(std::ranges::all_of(keyword(), is_digit));
      header_.is_plain = false;
    }
    require(take('='));
    std::string word = keyword();
    Properties properties;
    for (std::size_t count = 0; valid_ && !rest_.empty() && rest_.front() != ';'; ++count) {
      require(after_space_);
      const std::string type = keyword();
      if (count == 0 && type == "reason" && take('=')) {
        const bool is_quoted = rest_.starts_with('"');
        header_.is_plain &= !contains(value(), ".") || is_quoted;
        continue;
      }
      require(take('.'));
      const std::string property = keyword();
      require(take('='));
      properties[fmt::format("{}.{}", type, property)] += property_value();
      header_.is_plain &=
          count < kMaxPlainProperties && std::ranges::count(kPropertyTypes, type) > 0;
    }
    if (const auto* known = std::ranges::find(kAuthMethodNames, method);
        known != kAuthMethodNames.end()) {
      header_.results.push_back(result_of(static_cast<AuthMethod>(known - kAuthMethodNames.begin()),
                                          std::move(word), std::move(properties),
                                          start.substr(0, start.size() - rest_.size())));
    }
  }

  std::string property_value() {
    std::string local;
    const std::size_t unquoted = kInLocalPart.span(rest_);
    if (rest_.starts_with('"')) {
      local = quoted();
    } else if (rest_.substr(unquoted).starts_with('@')) {
      local = rest_.substr(0, unquoted);
      header_.is_plain &= has_words_around_marks(local);
      rest_.remove_prefix(unquoted);
    } else {
      return run_of(kInToken);
    }
    if (rest_.starts_with('@')) {
      rest_.remove_prefix(1);
      return local + "@" + run_of(kInDomainName);
    }
    skip_space();
    return local;
  }

  std::string value() {
    if (!rest_.starts_with('"')) return run_of(kInToken);
    std::string text = quoted();
    skip_space();
    return text;
  }

  std::string keyword() {
    std::string word = lower(run_of(kInKeyword));
    require(!word.starts_with('-') && !word.ends_with('-'));
    return word;
  }

  std::string run_of(const ByteSet& members) {
    const std::string_view run = rest_.substr(0, members.span(rest_));
    require(!run.empty());
    rest_.remove_prefix(run.size());
    // OpenDKIM joins a comment to a word that it touches.
    header_.is_plain &= has_words_around_marks(run) && !rest_.starts_with('(');
    skip_space();
    return std::string(run);
  }

  std::string quoted() {
    std::string text;
    for (rest_.remove_prefix(1); !rest_.empty() && rest_.front() != '"'; rest_.remove_prefix(1)) {
      if (rest_.size() > 1 && rest_.front() == '\\') rest_.remove_prefix(1);
      text += rest_.front();
    }
    require(!rest_.empty());
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    // OpenDKIM drops the quotes first, and then takes such text for punctuation.
    header_.is_plain &=
        !text.empty() && !is_one_of(text.front(), "(;=.") && !rest_.starts_with('(');
    return text;
  }

  bool take(char mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    skip_space();
    return true;
  }

  void skip_space() {
    std::size_t at = 0;
    std::size_t depth = 0;
    for (; at < rest_.size() && (depth > 0 || is_blank(rest_[at]) || rest_[at] == '('); ++at) {
      if (rest_[at] == '(') ++depth;
      if (rest_[at] == ')') --depth;
      if (rest_[at] == '\\') ++at;
    }
    require(depth == 0);
    after_space_ = at > 0;
    rest_.remove_prefix(std::min(at, rest_.size()));
  }

  void require(bool holds) { valid_ = valid_ && holds; }

  std::string_view rest_;
  AuthHeader header_;
  bool valid_ = true;
  bool after_space_ = false;
};

}  // namespace

std::optional<AuthHeader> parse_auth_header(std::string_view value) {
  return AuthHeaderParser(value).parse();
}

bool is_server(std::string_view named, std::string_view id) {
  // With AuthservIDWithJobID, OpenDKIM adds a slash and the queue id.
  return equals_ignoring_case(id, named) ||
         equals_ignoring_case(id, named.substr(0, named.rfind('/')));
}

bool claims_server(std::string_view value, std::string_view id) {
  // Readers differ on a stray CR: some drop it, and some take it for a space.
  std::string dropped(value);
  std::erase_if(dropped, [](char c) { return c == '\r' || c == '\n'; });
  std::string spaced(value);
  std::ranges::replace_if(spaced, is_space, ' ');
  return std::ranges::any_of(
      std::array{std::string_view(dropped), std::string_view(spaced)}, [&](std::string_view text) {
        const std::string named = AuthHeaderParser(text).server();
        const std::string_view host = trim(std::string_view(named).substr(0, named.find('/')));
        return equals_ignoring_case(id, host.substr(0, host.find_last_not_of('.') + 1));
      });
}

std::string write_auth_header(std::string_view id, std::span<const AuthResult> results) {
  std::string value(id);
  for (const AuthResult& one : results) {
    value += fmt::format(";\n\t{}={}", to_string(one.method), one.result);
    if (is_dns_name(one.domain))
      value += fmt::format(" {}={}", property_of_domain(one), one.domain);
    if (!one.policy.empty()) value += " policy.dmarc=" + one.policy;
  }
  return value;
}

}  // namespace riddle
