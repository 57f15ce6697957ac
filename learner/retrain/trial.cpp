#include "learner/retrain/trial.h"

#include <algorithm>

namespace riddle {
namespace {

// Of each label, the trial gets what the running rules have not seen, within these bounds. A budget
// of one in a thousand shows only on much ham, and ham changes so slowly that it can be spared.
constexpr std::size_t kMinHeldOut = 100;
constexpr std::size_t kMinHamHeldOut = 1000;
constexpr std::size_t kMostHeldOutIsOneIn = 5;

// The label that a scorecard's rules gave each message that they were tried on.
class Predictions {
 public:
  explicit Predictions(const Scorecard& scorecard) {
    for (const Misfiled& one : scorecard.misfiled()) wrong_.emplace(one.source, one.label);
  }

  std::string_view of(const std::string& source, const std::string& truth) const {
    const auto found = wrong_.find(source);
    return found == wrong_.end() ? truth : found->second;
  }

 private:
  StringMap<std::string> wrong_;
};

}  // namespace

// Fresh corrections stay out: without the fresh mail that was judged rightly, they would be a
// sample of nothing but the running rules' mistakes.
std::vector<Row> newest_rows(const Corpus& corpus, const Selection& selection,
                             const SeenByRunningRules& seen) {
  const auto pick = [&](Row row) -> const Pick& { return pick_of(corpus.samples[row], selection); };
  std::vector<std::vector<Row>> by_label(corpus.labels.size());
  for (const Row row : corpus.all_rows()) {
    if (!pick(row).is_fresh) by_label[corpus.samples[row].label].push_back(row);
  }
  std::vector<Row> newest;
  for (LabelId label = 0; label < by_label.size(); ++label) {
    std::vector<Row>& rows = by_label[label];
    const std::size_t least = corpus.labels[label] == kHam ? kMinHamHeldOut : kMinHeldOut;
    Random(1).shuffle(rows);
    std::ranges::stable_sort(rows, std::greater(), [&](Row row) { return pick(row).arrived; });
    const std::size_t unseen =
        std::ranges::count_if(rows, [&](Row row) { return !seen.includes(pick(row)); });
    rows.resize(std::min(std::max(unseen, least), rows.size() / kMostHeldOutIsOneIn));
    newest.insert(newest.end(), rows.begin(), rows.end());
  }
  return newest;
}

Comparison compare_on(std::span<const Row> rows, const Corpus& corpus, const Scorecard& candidate,
                      const Scorecard& running) {
  const Predictions by_candidate(candidate);
  const Predictions by_running(running);
  Comparison comparison;
  for (const Row row : rows) {
    const std::string& source = corpus.samples[row].source;
    const std::string& truth = corpus.labels[corpus.samples[row].label];
    comparison.add(truth, by_candidate.of(source, truth), by_running.of(source, truth));
  }
  return comparison;
}

}  // namespace riddle
