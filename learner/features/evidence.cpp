#include "learner/features/evidence.h"

#include <algorithm>
#include <array>

namespace riddle {
namespace {

// A message has hundreds of words and phrases in its body, and only a few terms of the other
// aspects. Without these weights, in the order of Aspect, the many would drown the few.
constexpr std::array kAspectWeights{1.0, 1.5, 1.8, 1.0, 2.0, 1.3, 1.3, 0.7, 2.5};
// A phrase says again much of what its words say.
constexpr double kPhraseWeight = 0.75;

Aspect aspect_of_header(std::string_view name) {
  constexpr auto kOfSender =
      std::to_array<std::string_view>({"from", "message-id", "date", "to", "cc"});
  if (name.starts_with("content-") || name == "mime-version") return Aspect::mime;
  return std::ranges::count(kOfSender, name) != 0 ? Aspect::sender : Aspect::other_headers;
}

}  // namespace

Aspect aspect_of(const Field& field) {
  if (field.kind == FieldKind::header) return aspect_of_header(field.name);
  if (results_shown_by(field.kind).any()) return Aspect::checks;
  constexpr auto kByPrefix =
      std::to_array<std::pair<std::string_view, Aspect>>({{"body.shown", Aspect::body},
                                                          {"disguise", Aspect::body},
                                                          {"subject", Aspect::subject},
                                                          {"url", Aspect::links},
                                                          {"html", Aspect::markup},
                                                          {"from", Aspect::sender},
                                                          {"relay", Aspect::relays},
                                                          {"reply_to", Aspect::other_headers}});
  for (const auto& [prefix, aspect] : kByPrefix) {
    if (info(field.kind).name.starts_with(prefix)) return aspect;
  }
  return Aspect::mime;
}

double prior_weight_of(Aspect aspect, TermKind kind) {
  return kAspectWeights[static_cast<std::size_t>(aspect)] *
         (kind == TermKind::phrase ? kPhraseWeight : 1);
}

bool may_speak_for_ham(FieldKind field, Aspect aspect, TermKind kind) {
  using enum Aspect;
  if (kind == TermKind::presence || kind == TermKind::sign || field == FieldKind::disguise)
    return false;
  if (aspect == checks) return info(field).type == FieldType::domain || field == FieldKind::listed;
  if (aspect == links) return field == FieldKind::url_shown;
  return aspect == body || aspect == subject || aspect == sender || aspect == relays;
}

}  // namespace riddle
