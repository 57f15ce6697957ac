// Decides which terms may stand in a rule.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "learner/corpus/corpus.h"
#include "learner/corpus/site_identity.h"

namespace riddle {

/// Stops terms that are rare, passing, the site's own, vetoed, or that give the label away.
class TermFilter {
 public:
  /// Both must outlive the filter.
  TermFilter(const Corpus& corpus, const SiteIdentity& site);

  /// `id` is as in the corpus when the filter was made.
  bool passes(TermId id) const { return passes_[id]; }
  bool is_vetoed(const Term& term) const;
  bool found_leaking_tag() const { return !leaking_tags_.empty(); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void find_leaks();
  bool gives_label_away(TermId id) const;
  bool is_usable(const Term& term) const;

  const Corpus& corpus_;
  const SiteIdentity& site_;
  std::vector<std::size_t> label_sizes_;
  /// Term after term, the messages of each label that have it.
  std::vector<std::uint32_t> counts_;
  std::vector<bool> barred_fields_;
  std::string leaking_tags_;
  std::set<std::string> tag_words_;
  /// Each with a space at both ends.
  std::vector<std::string> vetoed_;
  std::vector<bool> passes_;
  std::vector<std::string> warnings_;
};

}  // namespace riddle
