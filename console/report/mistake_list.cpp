#include "console/report/mistake_list.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <vector>

#include "base/strings.h"
#include "console/report/markup.h"
#include "console/report/rule_sections.h"
#include "rules/explain/reasons.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxShownBytes = 200;

std::string reason_row(const std::string& label, std::optional<double> votes,
                       const std::string& what, const std::string& evidence = "",
                       std::string_view kind = "") {
  const std::string amount = votes ? votes_text(*votes) + " for " : "";
  return element("tr",
                 element("td", amount + escaped(label), colour_of(label)) +
                     element("td", what, "condition") + element("td", evidence, "evidence"),
                 kind);
}

std::string rows_of(const Mistake::Reasons& side) {
  std::string rows;
  for (const Mistake::Reason& reason : side.strongest) {
    std::vector<std::string> excerpts;
    for (const auto& [before, match, after] : reason.evidence) {
      excerpts.push_back(escaped(before) + element("mark", escaped(match)) + escaped(after));
    }
    rows += reason_row(
        side.label, reason.vote,
        conditions_of(reason.when) + element("div", element("small", escaped(reason.rule))),
        join(excerpts, "<br>"));
  }
  if (side.weaker_rules > 0) {
    rows += reason_row(side.label, side.weaker_votes, count_of(side.weaker_rules, "weaker rule"));
  }
  if (side.bias) rows += reason_row(side.label, side.bias, "The bias: its head start");
  return side.total ? rows + reason_row(side.label, side.total, "In all", "", "total") : rows;
}

// The same number as on the chart.
std::string score_text(const Mistake& mistake) {
  if (mistake.points) {
    std::vector<std::string> parts;
    for (const auto& [what, points] : mistake.sources_of_points)
      parts.push_back(fmt::format("{:+} ({})", points, escaped(what)));
    return fmt::format("Score {}: its {} points, less the threshold for spam. {}",
                       votes_text(mistake.score), *mistake.points, join(parts, " "));
  }
  if (std::abs(mistake.score) >= kBeyondAnyVote) {
    return fmt::format(
        "Score {:.2f}: the deciding rule's accuracy as its file states it, negative if not for "
        "spam.",
        std::copysign(std::abs(mistake.score) / kBeyondAnyVote - 1, mistake.score));
  }
  return mistake.sides.empty()
             ? "Score 0."
             : fmt::format("Score {}: spam's lead in votes.", votes_text(mistake.score));
}

// bdi keeps text in a right-to-left script from turning the line around.
std::string from_mail(std::string_view text) {
  return element("bdi", escaped(truncate(text, kMaxShownBytes)));
}

std::string explained(const Mistake& mistake) {
  const std::string summary =
      element("b", escaped(mistake.truth + " called " + mistake.label), colour_of(mistake.label)) +
      " " + from_mail(mistake.subject.empty() ? "(no subject)" : mistake.subject) + " " +
      element("small", from_mail(mistake.from));
  std::string content =
      element("p", escaped(mistake.source), "note") + element("p", score_text(mistake), "score");
  for (std::string remark : {mistake.why_no_rule_decides, mistake.how_votes_are_scaled}) {
    if (remark.empty()) continue;
    remark.front() = static_cast<char>(std::toupper(remark.front()));
    content += element("p", escaped(remark + "."));
  }
  std::string rows;
  for (const Mistake::Reasons& side : mistake.sides) rows += rows_of(side);
  if (!rows.empty()) content += element("table", rows, "stacks");
  return element("details", element("summary", summary) + content);
}

}  // namespace

std::string mistake_list(std::span<const Mistake> mistakes, std::size_t all) {
  if (all == 0) return element("p", "None.");
  std::vector<const Mistake*> sorted;
  for (const Mistake& mistake : mistakes) sorted.push_back(&mistake);
  std::ranges::stable_sort(sorted, std::greater(), [](const Mistake* one) {
    return std::pair(one->truth == kHam, std::abs(one->score));
  });
  std::string items;
  for (const Mistake* mistake : sorted) items += explained(*mistake) + "\n";
  const std::string count =
      sorted.size() == all ? count_of(all, "message") : fmt::format("{} of {}", sorted.size(), all);
  return element("p", count + "; lost ham first. Open one for its reasons.", "note") +
         element("div", items, "scroll");
}

}  // namespace riddle
