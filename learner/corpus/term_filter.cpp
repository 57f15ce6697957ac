#include "learner/corpus/term_filter.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/text/words.h"

namespace riddle {
namespace {

// A mark on this share of one label, and on next to none of the rest, was put there by sorting.
constexpr double kMostOfALabel = 0.6;
constexpr double kNextToNone = 0.03;
constexpr std::size_t kMinMessagesForLeak = 5;

std::string spaced(std::string_view text) { return " " + join(words_of(text), " ") + " "; }

}  // namespace

TermFilter::TermFilter(const Corpus& corpus, const SiteIdentity& site)
    : corpus_(corpus),
      site_(site),
      label_sizes_(corpus.labels.size()),
      counts_(corpus.terms.size() * corpus.labels.size()) {
  const std::size_t labels = label_sizes_.size();
  for (const Sample& sample : corpus.samples) {
    ++label_sizes_[sample.label];
    for (const TermId id : sample.terms) ++counts_[id * labels + sample.label];
  }
  for (const Field& field : corpus.fields)
    barred_fields_.push_back(corpus.exclusions.ignores(to_string(field)));
  for (const std::string& word : corpus.exclusions.vetoed_words) vetoed_.push_back(spaced(word));
  find_leaks();
  for (TermId id = 0; id < corpus.terms.size(); ++id) {
    const std::span counts(&counts_[id * labels], labels);
    const std::size_t messages = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    passes_.push_back(messages >= corpus.min_messages && is_usable(corpus.terms[id]));
  }
}

void TermFilter::find_leaks() {
  for (TermId id = 0; id < corpus_.terms.size(); ++id) {
    const Term& term = corpus_.terms[id];
    const std::string& header = corpus_.fields[term.field].name;
    if (term.kind == TermKind::subject_tag && gives_label_away(id)) {
      for (std::string& word : words_of(term.text)) tag_words_.insert(std::move(word));
      leaking_tags_ += term.text;
      warnings_.push_back(
          fmt::format("the subject tag {} all but gives the label away, so it is left out",
                      in_quotes(term.text)));
    } else if (term.kind == TermKind::presence && !barred_fields_[term.field] &&
               use_of_header(header) == HeaderUse::unknown && gives_label_away(id) &&
               std::ranges::count(corpus_.exclusions.allowed_headers, header) == 0) {
      barred_fields_[term.field] = true;
      warnings_.push_back(fmt::format(
          "the header \"{0}\" all but gives the label away, so it is left out; if live mail has "
          "it when riddle sees it, use --allow-header {0}",
          header));
    }
  }
}

bool TermFilter::gives_label_away(TermId id) const {
  const std::span counts(&counts_[id * label_sizes_.size()], label_sizes_.size());
  const double everywhere = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (std::size_t label = 0; label < counts.size(); ++label) {
    const auto own = static_cast<double>(label_sizes_[label]);
    const auto others = static_cast<double>(corpus_.samples.size() - label_sizes_[label]);
    if (counts[label] >= kMinMessagesForLeak && counts[label] >= kMostOfALabel * own &&
        everywhere - counts[label] <= kNextToNone * others) {
      return true;
    }
  }
  return false;
}

bool TermFilter::is_usable(const Term& term) const {
  const FieldKind field = corpus_.fields[term.field].kind;
  if (term.kind == TermKind::subject_tag || barred_fields_[term.field] || is_vetoed(term))
    return false;
  if (term.kind == TermKind::sign && field == FieldKind::subject_shown)
    return !contains(leaking_tags_, term.text);
  if (term.kind == TermKind::word) {
    // A relay gives its own name to a message that comes without an id.
    if (corpus_.fields[term.field].name == "message-id" && site_.names_own_host(term.text))
      return false;
    return is_lasting_word(term.text, corpus_.fields[term.field]) && !site_.owns_word(term.text) &&
           (field != FieldKind::subject_shown || !tag_words_.contains(term.text));
  }
  if (const auto block = field == FieldKind::relay_ip ? parse_network(term.text) : std::nullopt) {
    return !overlaps_local_addresses(*block) && !site_.has_relay_in(*block);
  }
  if (field == FieldKind::relay_domain && is_local_name(term.text)) return false;
  if (info(field).type == FieldType::domain) {
    const auto in_name = [](char c) { return !is_ascii(c) || is_alnum(c) || is_one_of(c, ".-_"); };
    const bool well_formed = std::ranges::all_of(term.text, in_name) && !term.text.starts_with('.');
    return well_formed && !site_.owns_domain(term.text);
  }
  return true;
}

bool TermFilter::is_vetoed(const Term& term) const {
  if (vetoed_.empty()) return false;
  const std::string words = spaced(term.text);
  return std::ranges::any_of(vetoed_,
                             [&](const std::string& veto) { return contains(words, veto); });
}

}  // namespace riddle
