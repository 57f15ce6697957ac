#include "mail/fields/auth_results.h"

#include <algorithm>
#include <array>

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

constexpr std::size_t kMaxDmarcResults = 64;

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

struct MethodResult {
  std::string method;
  std::string result;
  /// The property header.from.
  std::string from;
  /// The property smtp.mailfrom, and whether smtp.helo is there.
  std::string mail_from;
  bool has_helo = false;
};

struct AuthHeader {
  std::string server;
  std::vector<MethodResult> results;
  /// Whether OpenDKIM would have removed it, had the sender written it.
  bool is_plain = true;
};

// The grammar of RFC 8601, 2.2. Each step takes what it names, and the white space and comments
// after it.
class AuthHeaderParser {
 public:
  explicit AuthHeaderParser(std::string_view text) : rest_(text) {
    const auto marks = std::ranges::count_if(text, [](char c) { return is_one_of(c, ".=;("); });
    header_.is_plain =
        text.size() <= kMaxPlainBytes && static_cast<std::size_t>(marks) <= kMaxPlainMarks;
  }

  std::optional<AuthHeader> parse() {
    skip_space();
    header_.server = value();
    if (after_space_ && !rest_.empty() && is_digit(rest_.front())) require(keyword() == "1");
    do {
      require(take(';'));
      method_result();
    } while (valid_ && !rest_.empty());
    header_.is_plain &= header_.results.size() <= kMaxPlainResults;
    return valid_ ? std::optional(std::move(header_)) : std::nullopt;
  }

 private:
  void method_result() {
    MethodResult& found = header_.results.emplace_back();
    found.method = keyword();
    if (take('/')) {
      require(std::ranges::all_of(keyword(), is_digit));
      header_.is_plain = false;
    }
    require(take('='));
    found.result = keyword();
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
      const std::string text = property_value();
      if (type == "header" && property == "from") found.from += text;
      if (type == "smtp" && property == "mailfrom") found.mail_from += text;
      found.has_helo |= type == "smtp" && property == "helo";
      header_.is_plain &=
          count < kMaxPlainProperties && std::ranges::count(kPropertyTypes, type) > 0;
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

// A property may have an address or only its domain.
std::string domain_in(std::string_view property) {
  return spellings_of(valid_utf8(property.substr(property.rfind('@') + 1))).ascii;
}

}  // namespace

bool AuthResults::is_trusted(std::string_view id) const {
  // With AuthservIDWithJobID, OpenDKIM adds a slash and the queue id.
  return std::ranges::any_of(trusted_ids_, [&](const std::string& trusted) {
    return equals_ignoring_case(trusted, id) ||
           equals_ignoring_case(trusted, id.substr(0, id.rfind('/')));
  });
}

void AuthResults::add(std::string_view value) {
  if (trusted_ids_.empty()) return;
  const std::optional<AuthHeader> header = AuthHeaderParser(value).parse();
  if (!header || !is_trusted(header->server)) return;
  for (const auto& [method, result, from, mail_from, has_helo] : header->results) {
    // Nobody gains by forging a failure.
    if (result == "pass" && !header->is_plain) continue;
    if (method == "spf") sink_.text(FieldKind::auth_spf, result);
    // A pass for the HELO name says nothing of the sender.
    if (method == "spf" && result == "pass" && (!mail_from.empty() || !has_helo)) {
      sink_.text(FieldKind::auth_spf_domain, domain_in(mail_from));
    }
    if (method == "dkim") sink_.text(FieldKind::auth_dkim, result);
    if (method == "dmarc" && dmarc_.size() < kMaxDmarcResults) {
      dmarc_.push_back({result, domain_in(from)});
    }
  }
}

void AuthResults::finish(const std::optional<std::string>& from_domain) {
  for (const auto& [result, domain] : dmarc_) {
    // Rspamd names the registered domain, if the policy was found there.
    const bool names_it =
        from_domain && (domain == *from_domain || domain == registered_domain(*from_domain));
    // A second From must not hide a failure.
    const bool in_doubt = !from_domain || domain.empty();
    if (names_it || (in_doubt && result != "pass")) sink_.text(FieldKind::auth_dmarc, result);
  }
}

}  // namespace riddle
