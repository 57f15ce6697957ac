#include "cli/output/learner_output.h"

#include "base/strings.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxWarnings = 20;

}  // namespace

void tell_of_reading(const Corpus& corpus) {
  tell_of_skipped(corpus.reading);
  for (std::size_t i = 0; i < std::min(corpus.warnings.size(), kMaxWarnings); ++i)
    tell("warning: " + corpus.warnings[i]);
  if (corpus.warnings.size() > kMaxWarnings)
    tell(fmt::format("… and {} more", corpus.warnings.size() - kMaxWarnings));
  tell(fmt::format(
      "Read {}{}.", describe_mail(corpus),
      corpus.duplicates == 0 ? "" : "; left out " + count_of(corpus.duplicates, "duplicate")));
  if (!corpus.own_domains.empty()) {
    tell("Taken for the site's own domains, and not learned: " + join(corpus.own_domains, ", "));
  }
}

void warn_of_too_little_ham(const Calibration& found) {
  if (found.ham_lost.of >= found.ham_needed) return;
  tell(
      fmt::format("warning: too little ham to promise {:g}%: that takes {} messages, and there are "
                  "{}. Expect to lose about {}.",
                  100 * found.budget, found.ham_needed, found.ham_lost.of,
                  percent(Share{1, found.ham_lost.of + 1}.value())));
}

Json tell_of_budget(const Calibration& found, const Corpus& corpus) {
  const std::string budget = fmt::format("{:g}%", 100 * found.budget);
  std::vector<std::string> suspects;
  if (!found.suspects.empty())
    tell(found.suspects_left_out ? "These look mislabelled, and were not learned from:"
                                 : "These look mislabelled:");
  for (const Row row : found.suspects) {
    const Sample& sample = corpus.samples[row];
    suspects.push_back(sample.source);
    if (suspects.size() <= kMaxWarnings)
      tell(
          fmt::format("  {} (filed as {})", printable(sample.source), corpus.labels[sample.label]));
  }
  if (suspects.size() > kMaxWarnings)
    tell(fmt::format("  and {} more; see --json", suspects.size() - kMaxWarnings));
  tell(fmt::format(
      "With a budget of {} of ham, rules that had not seen the mail caught {} of spam and lost {} "
      "of {} ham.",
      budget, percent(found.spam_caught.value()), found.ham_lost.count, found.ham_lost.of));
  if (found.ham_discounted > 0) {
    tell(fmt::format("That takes the {} highest-scoring ham for misfiled spam.",
                     found.ham_discounted));
  }
  warn_of_too_little_ham(found);
  return {{"max_false_positives", found.budget},
          {"supported", found.ham_lost.of >= found.ham_needed},
          {"ham_lost", found.ham_lost.value()},
          {"spam_caught", found.spam_caught.value()},
          {"mislabelled", suspects}};
}

}  // namespace riddle
