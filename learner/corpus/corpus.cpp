#include "learner/corpus/corpus.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <memory_resource>
#include <tuple>

#include "base/hash.h"
#include "base/strings.h"
#include "learner/corpus/bare_note.h"
#include "learner/corpus/narrow_ham.h"
#include "learner/corpus/phrases.h"
#include "learner/corpus/site_identity.h"
#include "learner/corpus/term_filter.h"
#include "mail/disguise.h"
#include "mail/text/words.h"
#include "rules/rule.h"

namespace riddle {
namespace {

std::size_t min_messages_for(std::size_t samples) {
  return std::max<std::size_t>(3, std::llround(std::sqrt(samples) / 14));
}

class CorpusBuilder {
 public:
  CorpusBuilder(const LabelledMail& mail, const Exclusions& exclusions)
      : corpus_{.labels = mail.labels, .exclusions = exclusions} {}

  void add(std::string source, LabelId label, double weight, bool is_marked, Extract& extract) {
    const auto row = static_cast<Row>(corpus_.samples.size());
    if (const Row first = identities_.find_or_add(extract.identity, row); first != row) {
      add_duplicate(corpus_.samples[first], std::move(source), label, weight, is_marked);
      return;
    }
    Sample sample{std::move(source),
                  label,
                  intern(extract),
                  std::move(extract.numbers),
                  cluster_of(extract, row),
                  extract.origin,
                  weight,
                  extract.identity,
                  is_marked,
                  extract.results};
    for (std::uint32_t& word : extract.sequence) {
      word = word == Extract::kBreak ? kNoWord : sample.terms[word];
    }
    sequences_.emplace_back(extract.sequence.begin(), extract.sequence.end(),
                            &memory_of_sequences_);
    corpus_.samples.push_back(std::move(sample));
    if (extract.is_bare_note) bare_notes_.push_back(row);
    site_.add(extract.delivery_path);
  }

  Corpus finish(ReadReport reading) {
    corpus_.reading = std::move(reading);
    corpus_.min_messages = min_messages_for(corpus_.samples.size());
    site_.conclude(corpus_.exclusions.own_domains);
    corpus_.own_domains.assign(site_.domains().begin(), site_.domains().end());
    for (std::string& warning : balance_results(corpus_))
      corpus_.warnings.push_back(std::move(warning));
    const TermFilter filter(corpus_, site_);
    for (const std::string& warning : filter.warnings()) corpus_.warnings.push_back(warning);
    if (filter.found_leaking_tag())
      corpus_.exclusions.ignored_fields.emplace_back("subject.capitals");
    keep_terms(filter);
    add_phrases(filter);
    add_standing_terms();
    corpus_.has_narrow_ham = has_narrow_ham(corpus_);
    if (corpus_.has_narrow_ham)
      corpus_.warnings.insert(corpus_.warnings.begin(), std::string(kNarrowHamWarning));
    return std::move(corpus_);
  }

 private:
  void add_duplicate(Sample& first, std::string source, LabelId label, double weight,
                     bool is_marked) {
    ++corpus_.duplicates;
    const bool wins = std::tuple(is_marked, weight, first.label) >
                      std::tuple(first.is_marked, first.weight, label);
    if (label != first.label && !is_marked && !first.is_marked) {
      corpus_.warnings.push_back(fmt::format(
          "the same message is both {} ({}) and {} ({}); this conflict counts once, as {}",
          corpus_.labels[first.label], printable(first.source), corpus_.labels[label],
          printable(source), corpus_.labels[wins ? label : first.label]));
    }
    if (!wins) return;
    first.label = label;
    first.source = std::move(source);
    first.weight = weight;
    first.is_marked = is_marked;
  }

  std::vector<TermId> intern(const Extract& extract) {
    std::vector<TermId> ids;
    ids.reserve(extract.terms.size());
    for (const Extract::Term& term : extract.terms) term_ids_.prefetch(term.hash);
    for (const Extract::Term& term : extract.terms) {
      const auto fresh = static_cast<TermId>(corpus_.terms.size());
      ids.push_back(term_ids_.find_or_add(term.hash, fresh));
      if (ids.back() != fresh) continue;
      corpus_.terms.push_back({id_of(extract.fields[term.field]), term.kind,
                               std::string(extract.text_of(term)), term.hash});
    }
    return ids;
  }

  Row cluster_of(const Extract& extract, Row row) {
    if (extract.minhash_bands.front() == 0) return row;
    Row cluster = row;
    for (const std::uint64_t band : extract.minhash_bands)
      cluster = std::min(cluster, clusters_.find(band));
    for (const std::uint64_t band : extract.minhash_bands) clusters_.find_or_add(band, cluster);
    return cluster;
  }

  void keep_terms(const TermFilter& filter) {
    std::vector<TermId> renumbered;
    std::vector<Term> kept;
    for (TermId id = 0; id < corpus_.terms.size(); ++id) {
      renumbered.push_back(filter.passes(id) ? static_cast<TermId>(kept.size()) : kNoWord);
      if (renumbered.back() != kNoWord) kept.push_back(std::move(corpus_.terms[id]));
    }
    corpus_.terms = std::move(kept);
    for (Sample& sample : corpus_.samples) {
      for (TermId& id : sample.terms) id = renumbered[id];
      std::erase(sample.terms, kNoWord);
    }
    for (WordSequence& sequence : sequences_) {
      for (TermId& id : sequence) id = id == kNoWord ? id : renumbered[id];
    }
  }

  void add_phrases(const TermFilter& filter) {
    std::vector<TermId> ids;
    for (const auto& [left, right] : replace_by_shared_pairs(sequences_, corpus_.min_messages)) {
      const Term& first = corpus_.terms[left];
      const Term& second = corpus_.terms[right];
      const bool spaced = !is_unspaced(first.text) || !is_unspaced(second.text);
      Term phrase{first.field, TermKind::phrase, first.text + (spaced ? " " : "") + second.text,
                  hash_of(first.hash, second.hash)};
      ids.push_back(filter.is_vetoed(phrase) ? kNoWord : static_cast<TermId>(corpus_.terms.size()));
      if (ids.back() != kNoWord) corpus_.terms.push_back(std::move(phrase));
    }
    for (std::size_t row = 0; row < sequences_.size(); ++row) {
      std::vector<TermId>& terms = corpus_.samples[row].terms;
      terms.reserve(terms.size() + sequences_[row].size());
      for (const std::uint32_t pair : sequences_[row]) {
        if (ids[pair] != kNoWord) terms.push_back(ids[pair]);
      }
    }
  }

  void add_standing_terms() {
    const auto is_ignored = [&](const Condition* one) {
      return corpus_.exclusions.ignores(to_string(one->field));
    };
    const Expression of_note{.children = bare_note_conditions()};
    if (std::ranges::none_of(conditions_in(of_note), is_ignored)) {
      const TermId note = find_or_add(FieldKind::body_shown_size, TermKind::bare_note, "");
      for (const Row row : bare_notes_) corpus_.samples[row].terms.push_back(note);
      corpus_.bare_note = note;
    }
    if (!corpus_.exclusions.ignores(info(FieldKind::disguise).name))
      corpus_.mixed_scripts = find_or_add(FieldKind::disguise, TermKind::value, kMixedScripts);
  }

  TermId find_or_add(FieldKind field, TermKind kind, std::string_view text) {
    if (const auto known = corpus_.find_term(field, text)) return *known;
    corpus_.terms.push_back({id_of({field}), kind, std::string(text), hash_of(text)});
    return static_cast<TermId>(corpus_.terms.size() - 1);
  }

  std::uint32_t id_of(const Field& field) {
    const auto [known, is_new] = field_ids_.try_emplace(field, corpus_.fields.size());
    if (is_new) corpus_.fields.push_back(field);
    return known->second;
  }

  Corpus corpus_;
  std::vector<Row> bare_notes_;
  /// Apart from all that lasts, so that it goes back to the system.
  std::pmr::monotonic_buffer_resource memory_of_sequences_;
  std::vector<WordSequence> sequences_;
  SiteIdentity site_;
  HashIndex identities_;
  HashIndex clusters_;
  HashIndex term_ids_;
  std::map<Field, std::uint32_t> field_ids_;
};

}  // namespace

void LabelledMail::add(const std::string& label, Mailbox mailbox) {
  auto known = std::ranges::find(labels, label);
  if (known == labels.end()) {
    known = labels.insert(label == kHam ? labels.begin() : labels.end(), label);
    for (LabelId& earlier : label_of_mailbox) earlier += label == kHam ? 1 : 0;
  }
  label_of_mailbox.push_back(static_cast<LabelId>(known - labels.begin()));
  mailboxes.push_back(std::move(mailbox));
}

MailboxOptions options_for_label(std::string_view label, const LabelledPaths& all,
                                 bool subfolders) {
  MailboxOptions options{
      .subfolders = subfolders, .without_unsorted = true, .without_junk = label != kSpam};
  for (const auto& [other, path] : all) {
    if (other != label) add_claims(path, options.claimed);
  }
  return options;
}

std::vector<Row> Corpus::all_rows() const {
  std::vector<Row> rows(samples.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::optional<LabelId> Corpus::id_of(std::string_view label) const {
  const auto found = std::ranges::find(labels, label);
  return found == labels.end() ? std::nullopt : std::optional<LabelId>(found - labels.begin());
}

std::optional<TermId> Corpus::find_term(FieldKind field, std::string_view text) const {
  const auto found = std::ranges::find_if(terms, [&](const Term& term) {
    return fields[term.field].kind == field && term.text == text;
  });
  return found == terms.end() ? std::nullopt : std::optional<TermId>(found - terms.begin());
}

Corpus read_corpus(const LabelledMail& mail, const CorpusOptions& options) {
  CorpusBuilder builder(mail, options.exclusions);
  std::vector<std::size_t> taken(mail.mailboxes.size());
  const auto handle = [&](const StoredMessage& message) -> Delivery {
    const double weight = options.weight_of(message.source);
    if (weight == 0) return nullptr;
    const auto found =
        std::make_shared<Extract>(extract(message.bytes, options.parser, options.exclusions));
    return [&, found, weight] {
      if (!options.is_withheld(message.source, found->identity)) {
        builder.add(message.source, mail.label_of_mailbox[message.mailbox], weight,
                    options.is_marked(message.source), *found);
      }
      ++taken[message.mailbox];
      options.progress();
    };
  };
  Corpus corpus = builder.finish(read_mailboxes(mail.mailboxes, options.threads, handle));
  corpus.taken = std::move(taken);
  return corpus;
}

std::string describe_mail(const Corpus& corpus) {
  std::vector<std::string> parts;
  for (LabelId label = 0; label < corpus.labels.size(); ++label) {
    parts.push_back(fmt::format("{} {}", std::ranges::count(corpus.samples, label, &Sample::label),
                                corpus.labels[label]));
  }
  return join(parts, ", ");
}

}  // namespace riddle
