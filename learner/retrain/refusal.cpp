#include "learner/retrain/refusal.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"

namespace riddle {
namespace {

bool is_lost(std::string_view truth, std::string_view label) {
  return truth == kHam && label == kSpam;
}

void count(bool by_candidate, bool by_running, Comparison::Disagreements& disagreements) {
  disagreements.only_candidate += by_candidate && !by_running ? 1 : 0;
  disagreements.only_running += by_running && !by_candidate ? 1 : 0;
}

// McNemar's exact test: between equals, each disagreement is the toss of a coin.
bool is_beyond_chance(Comparison::Disagreements disagreements, double slack) {
  const auto [worse, better] = disagreements;
  return static_cast<double>(worse) > static_cast<double>(better) + slack &&
         Share{worse, worse + better}.interval().low > 0.5;
}

}  // namespace

void refuse_if_collapsed(const Sizes& before, const Sizes& now, RefusalReasons& refusal_reasons) {
  for (const auto& [name, size] : now) {
    const auto earlier = before.find(name);
    if (earlier == before.end() || 2 * size >= earlier->second) continue;
    refusal_reasons.push_back(fmt::format("{} has collapsed in size, from {} to {}", name,
                                          count_of(earlier->second, "message"), size));
  }
}

void refuse_if_swapped(std::string_view judge, Share of_ham, Share of_spam,
                       RefusalReasons& refusal_reasons) {
  if (of_ham.of == 0 || of_spam.of == 0 || of_ham.interval().low <= of_spam.interval().high) return;
  refusal_reasons.push_back(fmt::format(
      "the labels look swapped: {} call {} of {} ham spam, but only {} of {} spam; check "
      "retrain.mailboxes, and that tagged spam is filed into Junk",
      judge, of_ham.count, of_ham.of, of_spam.count, of_spam.of));
}

void refuse_if_over_budget(Share lost, double budget, Share misfiled,
                           RefusalReasons& refusal_reasons) {
  const double allowed = std::max(budget, Share{1, misfiled.of + 1}.value()) + 2 * misfiled.value();
  if (lost.of == 0 || lost.interval().low <= allowed) return;
  refusal_reasons.push_back(fmt::format(
      "the candidate is over the false-positive budget of {:g}%: it calls {} of the newest {} ham "
      "spam",
      100 * budget, lost.count, lost.of));
}

void refuse_if_useless(Share spam_caught, Share ham_lost, RefusalReasons& refusal_reasons) {
  constexpr double kLeastOfUse = 0.25;
  if (spam_caught.of == 0 || spam_caught.value() - ham_lost.value() >= kLeastOfUse) return;
  refusal_reasons.push_back(fmt::format(
      "the candidate is of no use: on mail that it had not seen it catches {} of {} spam and loses "
      "{} of {} ham; look for misfiled mail, or add more",
      spam_caught.count, spam_caught.of, ham_lost.count, ham_lost.of));
}

void count_verdict(std::string_view truth, std::string_view label, ErrorCounts& figures) {
  ++figures.messages;
  figures.errors += truth != label ? 1 : 0;
  figures.ham += truth == kHam ? 1 : 0;
  figures.ham_lost += is_lost(truth, label) ? 1 : 0;
  figures.spam += truth == kSpam ? 1 : 0;
  figures.spam_missed += truth == kSpam && label != kSpam ? 1 : 0;
}

void Comparison::add(std::string_view truth, std::string_view by_candidate,
                     std::string_view by_running) {
  count_verdict(truth, by_candidate, candidate);
  count_verdict(truth, by_running, running);
  count(by_candidate != truth, by_running != truth, errors);
  count(is_lost(truth, by_candidate), is_lost(truth, by_running), lost_ham);
}

void refuse_if_worse(const Comparison& comparison, std::string_view mail, double slack,
                     RefusalReasons& refusal_reasons) {
  const auto& [candidate, running, errors, lost_ham] = comparison;
  if (is_beyond_chance(errors, slack * static_cast<double>(candidate.messages))) {
    refusal_reasons.push_back(
        fmt::format("the candidate is worse: of {} {} it misfiles {}, and the running rules {}",
                    candidate.messages, mail, candidate.errors, running.errors));
  } else if (is_beyond_chance(lost_ham, slack * static_cast<double>(candidate.ham))) {
    refusal_reasons.push_back(
        fmt::format("the candidate is worse: of {} {} it loses {} ham, and the running rules {}",
                    candidate.messages, mail, candidate.ham_lost, running.ham_lost));
  }
}

RefusalReasons refusal_reasons_for(const Selection& selection, const History& history) {
  RefusalReasons refusal_reasons = selection.faults;
  for (const auto& [label, size] : selection.label_sizes) {
    if (std::ranges::count(selection.mail.labels, label) != 0) continue;
    refusal_reasons.push_back(
        size == 0 ? fmt::format("there is no {} to learn from", label)
                  : fmt::format("all {} was left out; see min_age_days and max_age_days", label));
  }
  const std::vector<Generation>& generations = history.generations();
  const auto last = std::find_if(generations.rbegin(), generations.rend(),
                                 [](const Generation& one) { return !one.label_sizes.empty(); });
  if (last != generations.rend()) {
    refuse_if_collapsed(last->mailbox_sizes, selection.mailbox_sizes, refusal_reasons);
    if (refusal_reasons.empty())
      refuse_if_collapsed(last->label_sizes, selection.label_sizes, refusal_reasons);
  }
  refuse_if_swapped("riddle's own headers", selection.ham_tagged_spam, selection.spam_tagged_spam,
                    refusal_reasons);
  return refusal_reasons;
}

}  // namespace riddle
