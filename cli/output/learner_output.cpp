#include "cli/output/learner_output.h"

#include "base/strings.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxWarnings = 20;

void tell_of_suspects(std::span<const Suspect> all, bool left_out) {
  std::vector<Suspect> suspects(all.begin(), all.end());
  std::erase_if(suspects, [&](const Suspect& one) { return one.is_left_out != left_out; });
  if (suspects.empty()) return;
  tell(left_out ? "These look mislabelled, and were not learned from:" : "These look mislabelled:");
  for (const Suspect& one : std::span(suspects).first(std::min(suspects.size(), kMaxWarnings)))
    tell(fmt::format("  {} (filed as {})", printable(one.source), one.label));
  if (suspects.size() > kMaxWarnings)
    tell(fmt::format("  and {} more; see --json", suspects.size() - kMaxWarnings));
}

void warn_of_too_little_ham(const Calibration& found) {
  const std::string supported = percent(Share{1, found.ham_lost.of + 1}.value());
  const std::string outcome =
      found.budget_used > found.budget
          ? fmt::format("The budget is {} instead, so expect to lose about that much ham",
                        supported)
          : fmt::format("The budget stays, but expect to lose up to {} of ham", supported);
  tell(
      fmt::format("warning: too little ham to promise {:g}%: that takes {} messages, and there are "
                  "{}. {}, and to catch about {:.0f}% of spam.",
                  100 * found.budget, found.ham_needed, found.ham_lost.of, outcome,
                  100 * found.spam_caught.value()));
}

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

void tell_of_budget(const Calibration& found, std::span<const Suspect> suspects) {
  for (const bool left_out : {true, false}) tell_of_suspects(suspects, left_out);
  tell(
      fmt::format("With a budget of {:.3g}% of ham, rules that had not seen the mail caught {} of "
                  "spam and lost {} of {} ham.",
                  100 * found.budget_used, percent(found.spam_caught.value()), found.ham_lost.count,
                  found.ham_lost.of));
  if (found.ham_discounted > 0) {
    tell(fmt::format("That takes {} of the ham for misfiled spam.", found.ham_discounted));
  }
  if (!found.is_supported()) warn_of_too_little_ham(found);
}

Json budget_json(const Calibration& found, std::span<const Suspect> suspects) {
  Json sources = Json::array();
  for (const Suspect& one : suspects) sources.push_back(one.source);
  return {{"max_false_positives", found.budget},      {"used", found.budget_used},
          {"supported", found.is_supported()},        {"ham_lost", found.ham_lost.value()},
          {"spam_caught", found.spam_caught.value()}, {"mislabelled", std::move(sources)}};
}

}  // namespace riddle
