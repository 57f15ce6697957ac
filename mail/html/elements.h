// What a browser's parser knows of each HTML element.
#pragma once

#include <cstdint>
#include <string_view>

namespace riddle {

/// The elements that the parser treats by name. Others have higher numbers.
// clang-format off
enum Tag : std::uint8_t {
  kNoTag, kHtml, kHead, kBody, kTable, kTbody, kThead, kTfoot, kTr, kTd, kTh, kCaption, kP, kLi,
  kUl, kOl, kDd, kDt, kDl, kHeading, kA, kFont, kBr, kButton, kForm, kOption, kStyle, kSvg, kMath,
  kOtherTags,
};
// clang-format on

struct Element {
  enum Trait : std::uint16_t {
    /// It starts a line.
    kBlock = 1 << 0,
    kVoid = 1 << 1,
    /// The standard's words: an inline element's end tag does not reach past a special one, and no
    /// end tag past a scope; a formatting element is opened again after a block has closed it.
    kSpecial = 1 << 2,
    kScope = 1 << 3,
    kFormatting = 1 << 4,
    kClosesParagraph = 1 << 5,
    kTablePart = 1 << 6,
    /// Browsers give it a size or colours of its own.
    kOwnLook = 1 << 7,
    /// What is inside follows other rules, so no style there is believed.
    kForeign = 1 << 8,
    kNeverShown = 1 << 9,
    /// What is inside is text up to its end tag.
    kRawText = 1 << 10,
  };

  std::uint16_t tag = kNoTag;
  std::uint16_t traits = 0;

  bool is(unsigned any_of) const { return (traits & any_of) != 0; }
};

/// All known elements have lower numbers.
constexpr std::uint16_t kKnownTags = 160;

/// Has `kNoTag` if the name is not known.
Element element_named(std::string_view name);

}  // namespace riddle
