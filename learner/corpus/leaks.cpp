#include "learner/corpus/leaks.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

constexpr std::string_view kWordHeaders =
    "auto-submitted content-disposition content-language content-transfer-encoding content-type "
    "from importance list-id message-id mime-version organization precedence reply-to sender "
    "user-agent x-mailer x-mimeole x-msmail-priority x-priority";

constexpr std::string_view kPresenceHeaders =
    "accept-language autocrypt cc content-class date dkim-signature domainkey-signature errors-to "
    "feedback-id in-reply-to list-archive list-help list-owner list-post list-subscribe "
    "list-unsubscribe list-unsubscribe-post mail-followup-to mailing-list references resent-date "
    "resent-from resent-message-id resent-sender thread-index thread-topic to x-accept-language "
    "x-beenthere x-loop x-mailing-list x-mailman-version x-original-date x-originalarrivaltime "
    "x-originating-ip x-sender";

// The MTA hides or adds these, or mailboxes and mail clients write them.
constexpr std::string_view kUnusableHeaders =
    "authentication-results bcc content-length delivered-to delivery-date envelope-to lines "
    "received received-spf resent-bcc return-path status subject x-account-key x-apparently-to "
    "x-authentication-warning x-autofile x-delivered-to x-flags x-folder x-keywords x-label "
    "x-mime-autoconverted x-original-to x-received x-status x-uid x-uidl x-unsent";

constexpr auto kUnusablePrefixes = std::to_array<std::string_view>(
    {"arc-", "x-apple-mail", "x-asg-", "x-envelope", "x-evolution", "x-fetchmail", "x-forefront",
     "x-getmail", "x-gm-", "x-gmail", "x-imap", "x-kmail", "x-mozilla", "x-ms-exchange",
     "x-offlineimap", "x-sieve", "x-tuid"});

// In a header's name, these mark the work of a filter.
constexpr auto kFilterMarks = std::to_array<std::string_view>(
    {"amavis",   "barracuda",  "bayes", "bogo",       "clam",     "crm114",     "filter",
     "greylist", "ironport",   "junk",  "milter",     "mimecast", "mimedefang", "phish",
     "policyd",  "proofpoint", "pyzor", "quarantine", "razor",    "rbl",        "riddle",
     "scan",     "score",      "spam",  "verdict",    "virus"});

constexpr auto kFilterTags = std::to_array<std::string_view>(
    {"spam", "junk", "bulk", "phish", "virus", "suspect", "suspicious", "external", "riddle"});

constexpr auto kHeadersWithVersions =
    std::to_array<std::string_view>({"user-agent", "x-mailer", "x-mimeole", "x-priority"});

// Blocks and names that are every site's own, or that stand for nobody.
constexpr std::string_view kLocalBlocks =
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.2.0/24 "
    "192.168.0.0/16 198.51.100.0/24 203.0.113.0/24 ::1 2001:db8::/32 fc00::/7 fe80::/10";
constexpr auto kLocalLabels = std::to_array<std::string_view>(
    {"example", "home", "internal", "invalid", "lan", "local", "localdomain", "localhost", "test"});

constexpr std::string_view kDateWords =
    "jan feb mar apr jun jul aug sep sept oct nov dec january february march april may june july "
    "august september october november december mon tue wed thu fri sat sun monday tuesday "
    "wednesday thursday friday saturday sunday gmt utc est edt cst cdt mst mdt pst pdt bst cet "
    "cest jst";

template <class Marks>
bool contains_any(std::string_view text, const Marks& marks) {
  return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(text, mark); });
}

// The length of the bracketed or starred tag that `text` starts with, or 0.
std::size_t tag_length(std::string_view text) {
  constexpr std::size_t kMaxTag = 48;
  constexpr std::string_view kOpening = "[{(<*+";
  constexpr std::string_view kClosing = "]})>*+";
  const std::size_t kind = text.empty() ? std::string_view::npos : kOpening.find(text.front());
  if (kind == std::string_view::npos) return 0;
  text = text.substr(0, kMaxTag);
  const std::size_t close = text.find(kClosing[kind], text.find_first_not_of(text.front()));
  if (close == std::string_view::npos) return 0;
  return std::min(text.find_first_not_of(kClosing[kind], close), text.size());
}

}  // namespace

void Exclusions::ignore(std::string_view field) {
  std::string name = lower(field);
  const auto is_under = [&](const FieldInfo& other) { return other.name.starts_with(name + "."); };
  if (!parse_field(name) && std::ranges::none_of(field_table(), is_under)) {
    fail("unknown field {}", in_quotes(field));
  }
  ignored_fields.push_back(std::move(name));
}

bool Exclusions::ignores(std::string_view field) const {
  return std::ranges::any_of(ignored_fields, [&](const std::string& ignored) {
    return field.starts_with(ignored) &&
           (field.size() == ignored.size() || field[ignored.size()] == '.');
  });
}

HeaderUse use_of_header(std::string_view name) {
  static const StringMap<HeaderUse> kListed = [] {
    StringMap<HeaderUse> uses;
    for (const auto one : split(kWordHeaders, ' ')) uses.emplace(one, HeaderUse::words);
    for (const auto one : split(kPresenceHeaders, ' ')) uses.emplace(one, HeaderUse::presence);
    for (const auto one : split(kUnusableHeaders, ' ')) uses.emplace(one, HeaderUse::none);
    return uses;
  }();
  if (const auto listed = kListed.find(name); listed != kListed.end()) return listed->second;
  const auto starts_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
  const bool added =
      std::ranges::any_of(kUnusablePrefixes, starts_name) || contains_any(name, kFilterMarks);
  return added ? HeaderUse::none : HeaderUse::unknown;
}

bool is_lasting_word(std::string_view word, const Field& field) {
  static const StringMap<bool> kDates = [] {
    StringMap<bool> words;
    for (const auto date : split(kDateWords, ' ')) words.emplace(date, true);
    return words;
  }();
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(word, is_digit));
  if (digits == 0) return word.size() <= 40 && !kDates.contains(word);
  if (digits == word.size()) {
    const bool is_year = word.size() == 4 && (word.starts_with("19") || word.starts_with("20"));
    if (std::ranges::count(kHeadersWithVersions, field.name) != 0) return !is_year;
    // Shorter numbers may be days, hours or minutes, and longer ones serial numbers.
    return field.name.empty() && (word.size() == 3 || (word.size() == 2 && word >= "60"));
  }
  const bool day_or_hour = word.size() <= 4 && is_digit(word.front()) && word.size() == digits + 2;
  return digits <= 2 && word.size() <= 12 && !day_or_hour;
}

bool overlaps_local_addresses(const Network& block) {
  return std::ranges::any_of(split(kLocalBlocks, ' '), [&](std::string_view text) {
    const Network local = parse_network(text).value_or(block);
    return local.includes(block) || block.includes(local);
  });
}

bool is_local_name(std::string_view domain) {
  return std::ranges::any_of(split(domain, '.'), [](std::string_view label) {
    return std::ranges::count(kLocalLabels, label) != 0;
  });
}

std::string without_filter_tags(std::string_view subject) {
  for (const std::string_view tag : kFilterTags) {
    if (equals_ignoring_case(subject.substr(0, tag.size() + 1), std::string(tag) + ":"))
      subject.remove_prefix(tag.size() + 1);
  }
  std::string kept;
  while (!subject.empty()) {
    const std::size_t length = tag_length(subject);
    const bool of_filter =
        length > 0 && contains_any(lower(subject.substr(0, length)), kFilterTags);
    if (!of_filter) kept += subject.front();
    subject.remove_prefix(of_filter ? length : 1);
  }
  return std::string(trim(kept));
}

std::string_view leading_tag(std::string_view subject) {
  return subject.substr(0, tag_length(subject));
}

}  // namespace riddle
