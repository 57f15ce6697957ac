#include "learner/corpus/dns_evidence.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/hash.h"
#include "learner/corpus/corpus.h"

namespace riddle {
namespace {

enum ResultKind : std::uint8_t { kOfSpf, kOfDkim, kOfDmarc, kOfAnyMethod, kOfLists };

constexpr double kGapWorthAWarning = 0.25;

std::optional<ResultKind> result_kind_of(FieldKind field) {
  using enum FieldKind;
  if (field == auth_spf) return kOfSpf;
  if (field == auth_dkim || field == auth_dkim_domain) return kOfDkim;
  if (field == auth_dmarc) return kOfDmarc;
  if (field == from_verified) return kOfAnyMethod;
  return field == listed ? std::optional(kOfLists) : std::nullopt;
}

// Returns how far apart the labels' shares were.
double balance(Corpus& corpus, std::size_t kind) {
  std::vector<std::vector<Sample*>> with(corpus.labels.size());
  std::vector<double> sizes(corpus.labels.size());
  for (Sample& sample : corpus.samples) {
    ++sizes[sample.label];
    if (sample.results[kind]) with[sample.label].push_back(&sample);
  }
  double least = 1;
  double most = 0;
  for (std::size_t label = 0; label < with.size(); ++label) {
    if (sizes[label] == 0) continue;
    least = std::min(least, static_cast<double>(with[label].size()) / sizes[label]);
    most = std::max(most, static_cast<double>(with[label].size()) / sizes[label]);
  }
  const auto is_of_kind = [&](TermId id) {
    return result_kind_of(corpus.fields[corpus.terms[id].field].kind) == kind;
  };
  for (std::size_t label = 0; label < with.size(); ++label) {
    // As if by lot, but the same in any order of mail.
    std::ranges::sort(with[label], {}, [](const Sample* one) { return hash_of(one->identity, 0); });
    for (auto i = static_cast<std::size_t>(std::llround(least * sizes[label]));
         i < with[label].size(); ++i)
      std::erase_if(with[label][i]->terms, is_of_kind);
  }
  return most - least;
}

}  // namespace

ResultsPresent results_shown_by(FieldKind field) {
  ResultsPresent present;
  if (const std::optional<ResultKind> kind = result_kind_of(field))
    present.set(*kind).set(*kind == kOfLists ? kOfLists : kOfAnyMethod);
  return present;
}

bool is_telling_result(FieldKind field, std::string_view value) {
  const bool is_word = field == FieldKind::auth_spf || field == FieldKind::auth_dkim ||
                       field == FieldKind::auth_dmarc;
  return !is_word || value == kFail || value == kSoftFail || value == kPermError;
}

std::vector<std::string> balance_results(Corpus& corpus) {
  double gap = 0;
  for (std::size_t kind = 0; kind < ResultsPresent().size(); ++kind)
    gap = std::max(gap, balance(corpus, kind));
  if (gap < kGapWorthAWarning) return {};
  return {
      "the mail of one label has results of SPF, DKIM, DMARC or DNS lists far more often than that "
      "of "
      "another, so they are learned from only as large a share of each"};
}

}  // namespace riddle
