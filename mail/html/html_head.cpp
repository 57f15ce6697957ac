#include "mail/html/html_head.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/html/elements.h"
#include "mail/html/html_tokenizer.h"
#include "mail/text/byte_loops.h"

namespace riddle {
namespace {

struct CharsetFinder : HtmlListener {
  void attribute(std::string_view tag, std::string_view name, std::string_view value) override {
    if (tag != "meta" || !label.empty() || (name != "charset" && name != "content")) return;
    const std::string text = name == "charset" ? "charset=" + lower(value) : lower(value);
    const std::size_t key = text.find("charset");
    if (key == std::string::npos) return;
    const std::size_t start = std::min(text.find_first_not_of("= \t\n\"'", key + 7), text.size());
    if (contains(text.substr(key, start - key), "=")) {
      label = text.substr(start, text.find_first_of("; \t\n\"'/", start) - start);
    }
  }
  bool start_tag(std::string_view /*name*/, bool /*closes_itself*/) override { return false; }

  std::string label;
};

struct SheetReader : HtmlListener {
  void attribute(std::string_view tag, std::string_view name, std::string_view value) override {
    if (tag != "style") return;
    const bool is_other_type = name == "type" && !equals_ignoring_case(value, "text/css");
    if (name == "media" || is_other_type) media += value;
  }
  bool start_tag(std::string_view name, bool /*closes_itself*/) override {
    const Element element = element_named(name);
    in_style = element.tag == kStyle;
    // A browser may take no notice of a sheet inside such an element.
    in_doubt |= element.is(Element::kNeverShown | Element::kForeign) && name != "svg";
    return element.is(Element::kRawText);
  }
  void raw_text(std::string_view piece) override {
    if (in_style) css += piece;
  }
  void end_tag(std::string_view name) override {
    if (in_style) sheet.add(css, in_doubt ? "unknown" : media);
    in_doubt = in_doubt && !element_named(name).is(Element::kNeverShown | Element::kForeign);
    has_ended = true;
    in_style = false;
    css.clear();
    media.clear();
  }

  StyleSheet sheet;
  std::string css;
  std::string media;
  bool in_style = false;
  bool in_doubt = false;
  /// Whether an end tag has come.
  bool has_ended = false;
};

// The place of the last `<style`, or the size.
std::size_t find_last_sheet(std::string_view html) {
  std::size_t last = html.size();
  for (const char letter : {'s', 'S'}) {
    for (std::size_t at = 0;; ++at) {
      at += fastest_loops().find_pair(html.substr(at), '<', letter);
      if (at == html.size()) break;
      const bool is_later = last == html.size() || at > last;
      if (is_later && equals_ignoring_case(html.substr(at + 1, 5), "style")) last = at;
    }
  }
  return last;
}

}  // namespace

std::string declared_charset(std::string_view start) {
  CharsetFinder finder;
  HtmlTokenizer(finder).feed(start);
  // It could not have been read, if that were true.
  const bool is_wide = finder.label.starts_with("utf-16") || finder.label == "unicode";
  return is_wide ? "utf-8" : finder.label;
}

bool is_in_quirks_mode(std::string_view start) {
  const std::string text = lower(trim(start).substr(0, 64));
  return !text.starts_with("<!doctype html>") &&
         !text.starts_with("<!doctype html public \"-//w3c//dtd xhtml 1");
}

StyleSheet read_style_sheets(std::string_view html) {
  constexpr std::size_t kSlice = 256;
  const std::size_t last = find_last_sheet(html);
  if (last == html.size()) return {};
  SheetReader reader;
  HtmlTokenizer tokenizer(reader);
  tokenizer.feed(html.substr(0, last));
  reader.has_ended = false;
  // The rest is of no use once that sheet has ended.
  for (std::size_t at = last; at < html.size() && (!reader.has_ended || reader.in_style);
       at += kSlice) {
    tokenizer.feed(html.substr(at, kSlice));
  }
  reader.end_tag("style");
  return std::move(reader.sheet);
}

}  // namespace riddle
