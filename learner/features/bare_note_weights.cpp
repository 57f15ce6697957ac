#include "learner/features/bare_note_weights.h"

#include <algorithm>

namespace riddle {
namespace {

constexpr double kShareOfFormsCancelled = 0.85;
// Such as "free", "today" and "you". An everyday word is one that this share of the ham has.
constexpr std::size_t kEverydayWordsCancelled = 3;
constexpr double kEverydayShare = 0.01;

double votes_for_form(std::span<const double> weights, const Dataset& data,
                      std::span<const Row> spam) {
  if (spam.empty()) return 0;
  std::vector<double> totals;
  for (const Row row : spam) {
    double& total = totals.emplace_back();
    for (const AttributeId flag : data.flags_of(row)) total += weights[flag];
  }
  std::ranges::sort(totals);
  return totals[static_cast<std::size_t>(kShareOfFormsCancelled *
                                         static_cast<double>(totals.size()))];
}

double votes_for_everyday_words(std::vector<double> weights, const Dataset& data,
                                std::span<const Row> ham) {
  std::vector<double> messages(weights.size());
  for (const Row row : ham) {
    for (const AttributeId flag : data.flags_of(row)) ++messages[flag];
  }
  const double least = std::max(2.0, kEverydayShare * static_cast<double>(ham.size()));
  for (std::size_t flag = 0; flag < weights.size(); ++flag) {
    if (messages[flag] < least) weights[flag] = 0;
  }
  std::ranges::sort(weights, std::greater());
  weights.resize(kEverydayWordsCancelled);
  return sum(weights);
}

}  // namespace

BareNoteWeights bare_note_weights(const Model& vote, const Dataset& data, const TrainingMail& mail,
                                  AttributeId html) {
  const LabelId spam = data.label_of(mail.spam.front());
  std::vector<double> by_form(mail.aspects.size());
  std::vector<double> by_word(mail.aspects.size());
  for (const LearnedRule& rule : vote.rules) {
    const AttributeId flag = rule.tests.front().attribute;
    const Aspect aspect = mail.aspects[flag];
    // A link, a failed check or a listing is no matter of form.
    if (rule.label != spam || rule.tests.size() > 1 || aspect == Aspect::links ||
        aspect == Aspect::checks)
      continue;
    (is_text(aspect) ? by_word : by_form)[flag] = rule.weight;
  }
  // HTML draws many more votes, and one weight for both would bury all plain spam of this kind.
  std::vector<Row> plain;
  std::vector<Row> with_html;
  for (const Row row : mail.spam)
    (std::ranges::binary_search(data.flags_of(row), html) ? with_html : plain).push_back(row);
  const double of_any = std::max(votes_for_form(by_form, data, plain),
                                 votes_for_everyday_words(by_word, data, mail.ham));
  return {of_any, votes_for_form(by_form, data, with_html) - of_any};
}

}  // namespace riddle
