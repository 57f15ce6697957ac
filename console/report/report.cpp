#include "console/report/report.h"

#include "base/strings.h"
#include "console/report/charts.h"
#include "console/report/markup.h"
#include "console/report/mistake_list.h"
#include "console/report/rule_sections.h"

namespace riddle {
namespace {

#include "report_assets.inc"

std::string card(std::string_view title, const std::string& value, const std::string& detail) {
  return element("div", std::string(title) + element("b", value) + element("small", detail),
                 "card");
}

std::string rate_card(std::string_view title, Share share) {
  if (share.of == 0) return {};
  const Interval interval = share.interval();
  return card(title, percent(share.value()),
              fmt::format("{} of {}; likely {} to {}", share.count, share.of, percent(interval.low),
                          percent(interval.high)));
}

std::string headline(const Scorecard& scorecard) {
  std::string cards = rate_card("Ham lost", scorecard.ham_lost()) +
                      rate_card("Spam missed", scorecard.spam_missed()) +
                      rate_card("All errors", scorecard.errors());
  const auto area = scorecard.area_above_roc();
  if (!area) return element("div", cards, "row");
  cards += card("1-ROCA", fmt::format("{:.4f}%", 100 * *area), "the area above the curve");
  return element("div", cards, "row") +
         element("div", roc_chart(scorecard) + score_histogram(scorecard), "row");
}

std::string confusion_matrix(const Scorecard& scorecard) {
  std::string headings = element("th", "");
  std::string rows;
  for (const std::string& truth : scorecard.labels()) {
    headings += element("th", "called " + escaped(truth), "number");
    std::string cells = element("th", escaped(truth), colour_of(truth));
    for (const std::string& label : scorecard.labels()) {
      const std::size_t count = scorecard.count(truth, label);
      cells += element("td", std::to_string(count),
                       truth != label && count > 0 ? "number wrong" : "number");
    }
    rows += element("tr", cells);
  }
  return element("div", element("table", element("tr", headings) + rows), "wide");
}

std::string threshold_table(const Scorecard& scorecard) {
  const auto cell = [](Share share) {
    return element("td", fmt::format("{} ({})", percent(share.value()), share.count), "number");
  };
  std::string rows;
  for (const auto& [threshold, ham_lost, spam_caught, in_use] : scorecard.by_threshold()) {
    rows += element("tr", element("td", fmt::format("{}", threshold), "number") + cell(ham_lost) +
                              cell(spam_caught) + element("td", in_use, "label"));
  }
  if (rows.empty()) return {};
  std::string headings;
  for (const char* title : {"From points", "Ham lost", "Spam caught"})
    headings += element("th", title, "number");
  std::string note =
      "The mail that has so many points or more. Refuse only where no ham is lost, on mail that "
      "the rules were not learned from.";
  if (const std::size_t count = scorecard.beyond_thresholds(); count > 0) {
    note += fmt::format(" No threshold applies to {}, which count alike in each row.",
                        count_of(count, "message"));
  }
  return section(
      "thresholds", "Thresholds",
      element("p", note, "note") +
          element("div",
                  element("table", element("tr", headings + element("th", "In use for")) + rows),
                  "wide"));
}

std::string body(const Report& report) {
  std::string html = element("h1", escaped(report.title));
  for (const std::string& note : report.notes) html += element("p", escaped(note), "note");
  for (const std::string& one : report.refusal_reasons)
    html += element("p", escaped(one), "objection");
  html += headline(report.scorecard);
  html += section("confusion", "Confusion matrix", confusion_matrix(report.scorecard));
  html += threshold_table(report.scorecard);
  html += section("all-rules", "Rules", rule_table(report.rules));
  html += section("misfiled", "Misfiled messages",
                  mistake_list(report.mistakes, report.scorecard.errors().count));
  html += report.earlier.empty()
              ? section("changes", "Changes", element("p", "There are no earlier rules."))
              : section("changes", "Changes since " + escaped(report.earlier),
                        rule_changes(report.changes));
  std::string drawings;
  for (const RuleSet& set : report.rules) drawings += rule_drawing(set);
  return html + section("drawing", "How the rules decide", drawings);
}

}  // namespace

// Should any text ever slip past the escaping, the policy lets it neither run nor load anything.
std::string report_policy() {
  return fmt::format(
      "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; "
      "script-src 'sha256-{}'",
      kScriptHash);
}

std::string to_html(const Report& report) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n"
      "<meta name=\"generator\" content=\"riddle report, format 1\">\n"
      "<title>{}</title>\n<style>{}</style>\n<body>\n{}<script>{}</script>\n</body>\n</html>\n",
      report_policy(), escaped(report.title), kStyle, body(report), kScript);
}

}  // namespace riddle
