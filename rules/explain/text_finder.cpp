#include "rules/explain/text_finder.h"

#include <unicode/uchar.h>

#include "base/strings.h"
#include "mail/text/fold.h"

namespace riddle {
namespace {

// With any combining marks after it, which fold together with it.
std::size_t end_of_character(std::string_view text, std::size_t start) {
  next_character(text, start);
  for (std::size_t next = start; next < text.size(); start = next) {
    if ((U_GET_GC_MASK(next_character(text, next)) & U_GC_M_MASK) == 0) break;
  }
  return start;
}

std::string fold_character(std::string_view character) {
  if (character.size() == 1 && is_graphic(character.front())) return lower(character);
  // Between two others, white space is not dropped.
  const std::string between = fold("|" + std::string(character) + "|");
  return between.substr(1, between.size() - 2);
}

}  // namespace

TextFinder::TextFinder(std::string_view value) {
  for (std::size_t start = 0, end = 0; start < value.size(); start = end) {
    end = end_of_character(value, start);
    const std::string folded = fold_character(value.substr(start, end - start));
    if (folded == " " && folded_.ends_with(' ')) continue;
    folded_ += folded;
    sources_.resize(folded_.size(), {start, end});
  }
}

std::vector<Span> TextFinder::find(const std::string& matched, bool as_words) const {
  constexpr std::size_t kMaxFound = 20;
  if (fold(matched).empty()) return {};
  const Condition condition{.field = {FieldKind::body},
                            .op = as_words ? Operator::has : Operator::contains,
                            .typed = {matched}};
  const ConditionTester tester(condition);
  std::vector<Span> found;
  for (std::size_t start = 0; found.size() < kMaxFound;) {
    const std::optional<Span> span = tester.find(std::string_view(folded_).substr(start));
    if (!span || span->begin == span->end) break;
    found.push_back({sources_[start + span->begin].begin, sources_[start + span->end - 1].end});
    start += span->end;
  }
  return found;
}

}  // namespace riddle
