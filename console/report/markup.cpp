#include "console/report/markup.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "rules/rule.h"

namespace riddle {

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : printable(text)) {
    if (is_one_of(c, "&<>\"'")) {
      html += fmt::format("&#{};", static_cast<int>(c));
    } else {
      html += c;
    }
  }
  return html;
}

std::string element(std::string_view tag, std::string_view content, std::string_view classes) {
  if (classes.empty()) return fmt::format("<{0}>{1}</{0}>", tag, content);
  return fmt::format("<{0} class=\"{1}\">{2}</{0}>", tag, classes, content);
}

std::string section(std::string_view id, std::string_view title, std::string_view content) {
  return fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, content);
}

std::string_view colour_of(std::string_view label) {
  if (label == kHam) return kHam;
  return label == kSpam ? kSpam : "label";
}

}  // namespace riddle
