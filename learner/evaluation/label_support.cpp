#include "learner/evaluation/label_support.h"

#include <map>

namespace riddle {

std::vector<LabelSupport> label_support_among(const Corpus& corpus, std::span<const Row> rows) {
  std::map<std::uint64_t, Counts> by_origin;
  std::map<Row, Counts> by_cluster;
  for (const Row row : rows) {
    const Sample& sample = corpus.samples[row];
    ++by_origin.try_emplace(sample.origin, corpus.labels.size()).first->second[sample.label];
    ++by_cluster.try_emplace(sample.cluster, corpus.labels.size()).first->second[sample.label];
  }
  std::vector<LabelSupport> support(corpus.samples.size());
  for (const Row row : rows) {
    const Sample& sample = corpus.samples[row];
    const auto all_agree = [&](const Counts& counts) {
      return counts[sample.label] == sum(counts);
    };
    const Counts& of_origin = by_origin[sample.origin];
    const bool origin_agrees = sample.origin != 0 && all_agree(of_origin);
    if (sample.weight > 1 || (origin_agrees && sum(of_origin) > 1)) {
      support[row] = LabelSupport::strong;
    } else if (origin_agrees && all_agree(by_cluster[sample.cluster])) {
      support[row] = LabelSupport::weak;
    }
  }
  return support;
}

}  // namespace riddle
