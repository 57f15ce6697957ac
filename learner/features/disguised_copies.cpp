#include "learner/features/disguised_copies.h"

#include <algorithm>

namespace riddle {
namespace {

// As shares of the original's weight.
constexpr double kPaddedWeight = 1.2;
constexpr double kCutDownWeight = 0.3;
constexpr double kRestyledWeight = 0.3;

constexpr double kShareRestyled = 0.3;
constexpr double kShareOfSubjectBorrowed = 0.3;
constexpr std::size_t kMixedScriptsInOneOf = 20;

bool is_style(Aspect aspect) { return aspect == Aspect::markup || aspect == Aspect::mime; }

// By flag, whether a greater share of the ham has it than of the spam.
std::vector<bool> leaning_to_ham(const TrainingMail& mail, std::span<const Flags> flags) {
  std::vector<double> lead(mail.aspects.size());
  for (const auto& [rows, sign] : {std::pair{&mail.ham, 1.0}, {&mail.spam, -1.0}}) {
    const double share = sign / static_cast<double>(rows->size());
    for (const Row row : *rows) {
      for (const AttributeId flag : flags[row]) lead[flag] += share;
    }
  }
  std::vector<bool> leans;
  for (const double one : lead) leans.push_back(one > 0);
  return leans;
}

}  // namespace

std::vector<DisguisedCopy> disguised_copies(const TrainingMail& mail, std::span<const Flags> flags,
                                            std::optional<AttributeId> mixed_scripts,
                                            Random& random) {
  using enum Aspect;
  std::vector<DisguisedCopy> copies;
  const auto add_from = [&](Row row, const auto& is_taken) {
    for (const AttributeId flag : flags[row]) {
      if (is_taken(flag, mail.aspects[flag])) copies.back().flags.push_back(flag);
    }
  };
  const std::vector<bool> helps_spammer = leaning_to_ham(mail, flags);
  for (std::size_t i = 0; i < mail.spam.size(); ++i) {
    const Row row = mail.spam[i];
    copies.push_back({row, kPaddedWeight, flags[row]});
    add_from(random.pick(mail.ham), [&](AttributeId flag, Aspect aspect) {
      return helps_spammer[flag] &&
             (aspect == body || (aspect == subject && random.chance(kShareOfSubjectBorrowed)));
    });
    if (mixed_scripts && i % kMixedScriptsInOneOf == 0)
      copies.back().flags.push_back(*mixed_scripts);

    // Without a link little would be left, and spam must not be what lacks evidence.
    const auto is_left = [&](AttributeId flag) { return mail.aspects[flag] == links; };
    if (std::ranges::none_of(flags[row], is_left)) continue;
    copies.push_back({row, kCutDownWeight});
    add_from(row, [](AttributeId, Aspect aspect) { return aspect != body && !is_style(aspect); });
  }
  for (const Row row : mail.ham) {
    if (!random.chance(kShareRestyled)) continue;
    copies.push_back({row, kRestyledWeight});
    add_from(row, [](AttributeId, Aspect aspect) {
      return aspect != other_headers && !is_style(aspect);
    });
    add_from(random.pick(mail.spam), [](AttributeId, Aspect aspect) { return is_style(aspect); });
  }
  return copies;
}

}  // namespace riddle
