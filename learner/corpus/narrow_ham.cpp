#include "learner/corpus/narrow_ham.h"

#include <algorithm>
#include <map>

#include "rules/rule.h"

namespace riddle {
namespace {

// So many messages of another kind teach that kind, however much else there is.
constexpr std::size_t kEnoughOfAKind = 100;
constexpr double kLeastShareOfOtherOrigins = 0.1;
constexpr double kLeastShareOfHtml = 0.005;
constexpr double kMuchHtml = 0.2;
// Among fewer, chance alone may leave out all HTML.
constexpr std::size_t kMinHamToMissHtml = 200;

struct Kinds {
  std::size_t messages = 0;
  std::size_t html = 0;
  std::size_t of_largest_origin = 0;

  bool are_few(std::size_t count, double share) const {
    return static_cast<double>(count) < share * static_cast<double>(messages);
  }
};

Kinds kinds_of(const Corpus& corpus, std::string_view label) {
  const std::optional<TermId> html = corpus.find_term(FieldKind::content_type, "text/html");
  Kinds kinds;
  std::map<std::uint64_t, std::size_t> origins;
  for (const Sample& sample : corpus.samples) {
    if (corpus.labels[sample.label] != label) continue;
    ++kinds.messages;
    if (html) kinds.html += std::ranges::count(sample.terms, *html);
    if (sample.origin != 0)
      kinds.of_largest_origin = std::max(kinds.of_largest_origin, ++origins[sample.origin]);
  }
  return kinds;
}

}  // namespace

bool has_narrow_ham(const Corpus& corpus) {
  const Kinds ham = kinds_of(corpus, kHam);
  const Kinds spam = kinds_of(corpus, kSpam);
  const auto lacks = [&](std::size_t count, double share) {
    return count < kEnoughOfAKind && ham.are_few(count, share);
  };
  return spam.messages > 0 &&
         (lacks(ham.messages - ham.of_largest_origin, kLeastShareOfOtherOrigins) ||
          (ham.messages >= kMinHamToMissHtml && lacks(ham.html, kLeastShareOfHtml) &&
           !spam.are_few(spam.html, kMuchHtml)));
}

}  // namespace riddle
