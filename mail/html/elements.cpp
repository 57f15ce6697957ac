#include "mail/html/elements.h"

#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

// In the order of Tag.
constexpr std::string_view kNamedTags =
    "html head body table tbody thead tfoot tr td th caption p li ul ol dd dt dl h1 a font br "
    "button form option style svg math";

StringTable<Element> make_elements() {
  StringTable<Element> table;
  std::uint16_t next_tag = kHtml;
  const auto add = [&](unsigned traits, std::string_view names) {
    for (const std::string_view name : split(names, ' ')) {
      Element& element = table[name];
      if (element.tag == kNoTag) element.tag = next_tag++;
      element.traits |= static_cast<std::uint16_t>(traits);
    }
  };
  using enum Element::Trait;
  add(0, kNamedTags);
  add(kBlock | kSpecial | kClosesParagraph,
      "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption "
      "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre "
      "section summary ul xmp");
  add(kBlock, "br legend option tr td th caption");
  add(kBlock | kSpecial | kScope, "table td th caption select textarea");
  add(kBlock | kSpecial, "button");
  add(kSpecial | kTablePart, "tbody thead tfoot tr td th caption");
  add(kSpecial | kScope, "html body applet marquee object template");
  add(kVoid,
      "area base basefont bgsound br col colgroup embed frame frameset hr image img input keygen "
      "link meta param source track wbr");
  add(kFormatting, "a b big code em font i nobr s small strike strong tt u");
  add(kOwnLook, "h1 h2 h3 big button select textarea mark");
  add(kSpecial | kScope | kForeign, "svg math select iframe noembed noframes noscript plaintext");
  add(kNeverShown, "template datalist rp");
  add(kRawText, "script style title textarea xmp");
  add(0, "span");
  // Any heading's end tag closes any other.
  for (const char* heading : {"h2", "h3", "h4", "h5", "h6"}) table[heading].tag = kHeading;
  return table;
}

}  // namespace

Element element_named(std::string_view name) {
  static const StringTable<Element> kKnown = make_elements();
  const Element* found = kKnown.find(name);
  return found == nullptr ? Element{} : *found;
}

}  // namespace riddle
