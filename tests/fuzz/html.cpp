#include "base/strings.h"
#include "mail/html/html_text.h"
#include "tests/fuzz/fuzz.h"

namespace riddle {
namespace {

struct Page : HtmlTextListener {
  void visible_text(std::string_view text) override { visible += text; }
  void hidden_text(std::string_view text) override { hidden += text; }
  void tag(std::string_view name) override { markup.append(name) += ' '; }
  void link(std::string_view url, bool is_shown) override {
    markup.append(url) += is_shown ? ' ' : '!';
  }

  std::string all() const { return visible + '\n' + hidden + '\n' + markup; }

  std::string visible;
  std::string hidden;
  std::string markup;
  Defects defects;
};

}  // namespace

void fuzz(std::string_view input) {
  const std::string_view html = input.substr(0, utf8_prefix(input));
  Page whole;
  HtmlText at_once(whole, whole.defects);
  // With this before it, the input is past the start that is held back.
  const std::string filler(html.starts_with('!') ? HtmlText::kHeldBytes : 0, 'x');
  at_once.feed(filler);
  at_once.feed(html);

  Page pieces;
  HtmlText by_character(pieces, pieces.defects);
  by_character.feed(filler);
  for (std::size_t end = 0; end < html.size();) {
    const std::size_t start = end;
    next_character(html, end);
    by_character.feed(html.substr(start, end - start));
  }
  at_once.finish();
  by_character.finish();
  require(whole.defects == pieces.defects, "the defects do not depend on the chunks");
  require(whole.all() == pieces.all(), "the text does not depend on the chunks");
  require(utf8_prefix(whole.all()) == whole.all().size(), "the text is UTF-8");
}

}  // namespace riddle
