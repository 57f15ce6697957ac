#include "learner/features/disguised_copies.h"

#include <algorithm>

#include "base/hash.h"

namespace riddle {
namespace {

// As shares of the original's weight.
constexpr double kPaddedWeight = 1.2;
constexpr double kCutDownWeight = 0.3;
constexpr double kRestyledWeight = 0.3;
constexpr double kWordlessWeight = 0.07;

constexpr double kShareRestyled = 0.3;
constexpr double kShareWordless = 0.05;
constexpr double kShareOfSubjectBorrowed = 0.3;
// With more, honest senders, relays and links would count for too little.
constexpr double kShareThatPose = 0.05;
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

// Each message draws its own numbers, and finds its partner by consistent hashing. So one message
// more or less leaves the copies of the others as they were, and a retraining changes little.
class Copier {
 public:
  Copier(const Corpus& corpus, const TrainingMail& mail, std::span<const Flags> flags,
         std::uint64_t seed)
      : corpus_(corpus),
        mail_(mail),
        flags_(flags),
        helps_spammer_(leaning_to_ham(mail, flags)),
        seed_(seed) {}

  DisguisedCopy padded(Row spam) {
    using enum Aspect;
    Random random = random_for(spam);
    const Row ham = partner_among(mail_.ham, random);
    const bool poses = random.chance(kShareThatPose);
    DisguisedCopy copy{spam, kPaddedWeight, flags_[spam]};
    add_from(ham, copy, [&](AttributeId flag, Aspect aspect) {
      if (aspect == subject) return random.chance(kShareOfSubjectBorrowed) && helps_spammer_[flag];
      const bool is_origin = aspect == sender || aspect == relays || aspect == links;
      return (aspect == body || (poses && is_origin)) && helps_spammer_[flag];
    });
    return copy;
  }

  std::optional<DisguisedCopy> cut_down(Row spam) {
    // Without a link little would be left, and spam must not be what lacks evidence.
    const auto is_link = [&](AttributeId flag) { return mail_.aspects[flag] == Aspect::links; };
    if (std::ranges::none_of(flags_[spam], is_link)) return std::nullopt;
    DisguisedCopy copy{spam, kCutDownWeight};
    add_from(spam, copy, [](AttributeId, Aspect aspect) {
      return aspect != Aspect::body && !is_style(aspect);
    });
    return copy;
  }

  // A ham in a spam's markup; and a few also as if in a language that no training mail has, so that
  // only their MIME structure is known.
  void add_of_ham(Row ham, std::vector<DisguisedCopy>& copies) {
    Random random = random_for(ham);
    const double draw = random.fraction();
    if (draw >= kShareRestyled) return;
    const Row spam = partner_among(mail_.spam, random);
    DisguisedCopy& restyled = copies.emplace_back(DisguisedCopy{ham, kRestyledWeight});
    add_from(ham, restyled, [](AttributeId, Aspect aspect) {
      return aspect != Aspect::other_headers && !is_style(aspect);
    });
    add_from(spam, restyled, [](AttributeId, Aspect aspect) { return is_style(aspect); });
    if (draw >= kShareWordless) return;
    DisguisedCopy& wordless = copies.emplace_back(DisguisedCopy{ham, kWordlessWeight});
    add_from(spam, wordless, [](AttributeId, Aspect aspect) { return aspect == Aspect::mime; });
  }

 private:
  std::uint64_t identity_of(Row row) const { return corpus_.samples[row].identity; }
  Random random_for(Row row) const { return Random(hash_of(hash_of(seed_, 0), identity_of(row))); }

  Row partner_among(std::span<const Row> rows, Random& random) const {
    const auto next = std::ranges::lower_bound(rows, random.below(SIZE_MAX), {},
                                               [&](Row row) { return identity_of(row); });
    return next == rows.end() ? rows.front() : *next;
  }

  void add_from(Row row, DisguisedCopy& copy, const auto& is_taken) {
    // With no branch, as nothing can predict which flags are taken.
    std::size_t count = 0;
    taken_.resize(std::max(taken_.size(), flags_[row].size()));
    for (const AttributeId flag : flags_[row]) {
      taken_[count] = flag;
      count += is_taken(flag, mail_.aspects[flag]) ? 1 : 0;
    }
    copy.flags.reserve(copy.flags.size() + count);
    copy.flags.insert(copy.flags.end(), taken_.begin(), taken_.begin() + std::ptrdiff_t(count));
  }

  const Corpus& corpus_;
  const TrainingMail& mail_;
  std::span<const Flags> flags_;
  std::vector<bool> helps_spammer_;
  std::uint64_t seed_;
  Flags taken_;
};

}  // namespace

std::vector<DisguisedCopy> disguised_copies(const Corpus& corpus, const TrainingMail& mail,
                                            std::span<const Flags> flags,
                                            std::optional<AttributeId> mixed_scripts,
                                            std::uint64_t seed) {
  Copier copier(corpus, mail, flags, seed);
  std::vector<DisguisedCopy> copies;
  for (std::size_t i = 0; i < mail.spam.size(); ++i) {
    copies.push_back(copier.padded(mail.spam[i]));
    if (mixed_scripts && i * kMixedScriptsInOneOf < mail.spam.size())
      copies.back().flags.push_back(*mixed_scripts);
    if (auto copy = copier.cut_down(mail.spam[i])) copies.push_back(std::move(*copy));
  }
  for (const Row row : mail.ham) copier.add_of_ham(row, copies);
  return copies;
}

}  // namespace riddle
