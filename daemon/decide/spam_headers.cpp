#include "daemon/decide/spam_headers.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "mail/own_tags.h"

namespace riddle {
namespace {

constexpr double kMaxStars = 50;
constexpr std::size_t kMaxTestsNamed = 10;

// In tenths, and on the label's side of the threshold.
double score_shown(const Verdict& verdict, double threshold) {
  const double tenths = std::round(verdict.points.total() * 10);
  const double least_of_spam = std::ceil(from_millionths(to_millionths(threshold * 10)));
  if (verdict.label == kSpam) return std::max(tenths, least_of_spam) / 10;
  if (tenths < least_of_spam) return tenths / 10;
  // An allowed sender's mail must not be filed away by a script with a lower threshold.
  return (verdict.points.are_overruled ? std::min(least_of_spam - 1, 0.0) : least_of_spam - 1) / 10;
}

}  // namespace

std::vector<Edit> spam_headers(const Verdict& verdict, double threshold) {
  const auto [flag, score, level, status] = kSpamHeaders;
  const bool is_spam = verdict.label == kSpam;
  const double shown = score_shown(verdict, threshold);
  const std::string number = format_points(shown);
  // The ids of learned rules hold words from mail, and scripts look for "yes" in this header.
  std::vector<std::string_view> tests = ids_of(verdict.point_rules);
  // SpamAssassin does not name its sub-rules here either.
  std::erase_if(tests, [](std::string_view id) { return id.starts_with("__"); });
  tests.resize(std::min(tests.size(), kMaxTestsNamed));

  std::vector<Edit> headers;
  const auto add = [&](std::string_view name, std::string value) {
    headers.push_back({Edit::Kind::add_header, std::string(name), std::move(value)});
  };
  if (is_spam) add(flag, "YES");
  add(score, number);
  if (shown >= 1)
    add(level, std::string(static_cast<std::size_t>(std::min(shown, kMaxStars)), '*'));
  add(status, fmt::format("{}, score={} required={} tests={}", is_spam ? "Yes" : "No", number,
                          format_points(threshold), tests.empty() ? "none" : join(tests, ",")));
  return headers;
}

}  // namespace riddle
