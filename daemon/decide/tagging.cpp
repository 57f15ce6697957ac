#include "daemon/decide/tagging.h"

#include <algorithm>

#include "base/strings.h"
#include "daemon/decide/spam_headers.h"
#include "mail/fields/auth_header.h"
#include "mail/mime/encoded_words.h"
#include "mail/release_pass.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxRulesInHeader = 10;
constexpr std::size_t kMaxLineBeforeFold = 800;

// As encoded words, each within RFC 2047's 75 characters.
std::string encode_words(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::string_view piece = truncate(text, 20);
    std::string& word = words.emplace_back("=?utf-8?q?");
    for (const char c : piece) {
      word +=
          is_alnum(c) ? std::string(1, c) : fmt::format("={:02X}", static_cast<unsigned char>(c));
    }
    word += "?=";
    text.remove_prefix(piece.size());
  }
  return join(words, " ");
}

// Folds stay as the MTA wrote them. A CR, an empty line or an unindented one could end the header.
std::string as_one_header(std::string value) {
  std::erase(value, '\r');
  std::string kept;
  for (const std::string_view line : split(value, '\n')) {
    if (trim(line).empty()) continue;
    if (!kept.empty()) kept += is_blank(line.front()) ? "\n" : "\n ";
    kept += line;
  }
  return kept;
}

}  // namespace

std::string verdict_header(const Verdict& verdict) {
  std::vector<std::string_view> strongest = verdict.reasons();
  strongest.resize(std::min(strongest.size(), kMaxRulesInHeader));
  return fmt::format("{}; score={:.2f}; rules={}", verdict.label, verdict.lead(),
                     join(strongest, ","));
}

void Tagger::note(std::string_view name, std::string_view value) {
  name = trim(name);
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    counts_[i] += equals_ignoring_case(config_.own_headers[i], name) ? 1 : 0;
  }
  if (!subject_ && equals_ignoring_case(name, "subject")) subject_ = trim(value);
  if (!equals_ignoring_case(name, kAuthHeader)) return;
  ++auth_headers_;
  if (claims_own_results(name, value, config_.settings.parser)) forged_.push_back(auth_headers_);
}

void Tagger::strip(std::vector<Edit>& edits) const {
  remove_all(kVerdictHeader, edits);
  remove_all(kReleaseHeader, edits);
}

void Tagger::strip_results(std::vector<Edit>& edits) const {
  remove_all(kListedHeader, edits);
  for (std::size_t left = forged_.size(); left > 0; --left)
    edits.push_back({Edit::Kind::remove_header, std::string(kAuthHeader), "", forged_[left - 1]});
}

void Tagger::mark(const Judgement& judgement, std::vector<Edit>& edits) const {
  const bool writes_spam_headers = config_.settings.parser.spam_headers;
  for (const std::string_view name : kSpamHeaders) {
    if (writes_spam_headers) remove_all(name, edits);
  }
  if (!info(judgement.disposition.action).tags || !judgement.verdict) return;

  const LabelSettings none;
  const LabelSettings& label =
      judgement.disposition.label == nullptr ? none : *judgement.disposition.label;
  if (writes_spam_headers) {
    for (Edit& header : spam_headers(*judgement.verdict, judgement.policy->thresholds.spam)) {
      const auto replaces_it = [&](const auto& own) {
        return equals_ignoring_case(own.first, header.name);
      };
      if (std::ranges::none_of(label.headers, replaces_it)) edits.push_back(std::move(header));
    }
  }
  const double points = judgement.verdict->points.total();
  for (const auto& [name, value] : label.headers) {
    if (!writes_spam_headers || !is_spam_header(name)) remove_all(name, edits);
    edits.push_back({Edit::Kind::add_header, name, with_points(value, points)});
  }
  if (!label.subject_prefix.empty()) prefix_subject(label.subject_prefix, points, edits);
}

void Tagger::remove_all(std::string_view name, std::vector<Edit>& edits) const {
  const auto known = std::ranges::find(config_.own_headers, lower(name));
  // Highest index first: Postfix renumbers after each deletion, and Sendmail does not.
  for (std::uint32_t index = counts_.at(known - config_.own_headers.begin()); index > 0; --index) {
    edits.push_back({Edit::Kind::remove_header, std::string(name), "", index});
  }
}

void Tagger::prefix_subject(const std::string& pattern, double points,
                            std::vector<Edit>& edits) const {
  const std::string prefix = with_points(pattern, points);
  std::string old = as_one_header(subject_.value_or(""));
  // Other points are stale, or forged.
  if (!old.starts_with(prefix)) old = std::string(trim(old.substr(length_of_prefix(old, pattern))));
  Defects ignored;
  HeaderDecoder decoder(config_.settings.parser.default_charset, ignored);
  if (length_of_prefix(decoder.decode(old), pattern) > 0) return;

  // The space between two encoded words is not shown, so then one goes inside the prefix.
  std::string subject =
      is_ascii(prefix) ? prefix : encode_words(prefix + (old.starts_with("=?") ? " " : ""));
  const bool too_long = std::min(old.find('\n'), old.size()) > kMaxLineBeforeFold;
  if (!old.empty()) subject += (too_long ? "\n " : " ") + old;
  edits.push_back(subject_ ? Edit{Edit::Kind::change_header, "Subject", subject, 1}
                           : Edit{Edit::Kind::add_header, "Subject", subject});
}

}  // namespace riddle
