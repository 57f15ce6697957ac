#include "learner/corpus/bare_note.h"

#include <algorithm>
#include <array>

namespace riddle {
namespace {

// About forty words.
constexpr auto kBounds =
    std::to_array<std::pair<FieldKind, double>>({{FieldKind::body_shown_size, 200},
                                                 {FieldKind::url_count, 0},
                                                 {FieldKind::attachment_count, 0}});
// A picture may lie in the HTML itself.
constexpr auto kPictureTags = std::to_array<std::string_view>({"img", "svg"});

}  // namespace

void BareNoteTest::value(FieldKind kind, std::string_view text) {
  holds_ &= kind != FieldKind::defect;
  holds_ &= kind != FieldKind::html_tag || std::ranges::count(kPictureTags, text) == 0;
}

void BareNoteTest::number(FieldKind kind, double value) {
  for (const auto& [field, most] : kBounds) holds_ &= kind != field || value <= most;
}

std::vector<Expression> bare_note_conditions() {
  std::vector<Expression> conditions;
  for (const auto& [field, most] : kBounds)
    conditions.push_back(expression_of({.field = {field}, .op = Operator::le, .bound = most}));
  const Expression picture = expression_of({.field = {FieldKind::html_tag},
                                            .op = Operator::in,
                                            .typed = {kPictureTags.begin(), kPictureTags.end()}});
  const Expression defect = expression_of({.field = {FieldKind::defect}, .op = Operator::exists});
  conditions.push_back(negation_of({.kind = Expression::Kind::any, .children = {picture, defect}}));
  return conditions;
}

}  // namespace riddle
