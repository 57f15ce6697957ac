#include "learner/extraction.h"

#include <algorithm>

#include "base/hash.h"
#include "base/strings.h"
#include "learner/site_identity.h"
#include "mail/fold.h"
#include "mail/parser.h"
#include "mail/words.h"

namespace riddle {
namespace {

// Rules see all of a message, but one huge message must not swell the learner.
constexpr std::size_t kMaxWords = 20'000;
constexpr std::size_t kMaxValueBytes = 100;
constexpr std::size_t kMaxFields = 200;
constexpr std::size_t kMinWordsForLikeness = 10;

class Extractor : public FieldSink {
 public:
  explicit Extractor(const Exclusions& exclusions) : exclusions_(exclusions) {
    result_.numbers.resize(learned_numbers().size());
    least_hashes_.fill(UINT64_MAX);
  }

  bool wants(FieldRef field) const override {
    if (field.kind == FieldKind::raw_header) return true;
    if (field.kind == FieldKind::header) return use_of(field.name) == HeaderUse::words;
    return info(field.kind).learn != Learn::nothing;
  }

  void text(FieldRef field, std::string_view value) override {
    if (field.kind == FieldKind::raw_header) {
      note_header(field.name, value);
      return;
    }
    const Learn learn = info(field.kind).learn;
    if (learn == Learn::nothing || result_.fields.size() > kMaxFields) return;
    std::string_view folded = folder_.finish(value);
    const Place place = place_of(field);
    if (field.kind == FieldKind::subject) {
      add_subject(place, without_filter_tags(folded));
    } else if (learn == Learn::words) {
      for (const std::string_view word : splitter_.finish(folded)) add(place, TermKind::word, word);
    } else if (!folded.empty() && folded.size() <= kMaxValueBytes) {
      add(place, learn == Learn::category ? TermKind::category : TermKind::value, folded);
      if (field.kind == FieldKind::from_domain && result_.origin == 0)
        result_.origin = hash_of(folded);
    }
  }

  void number(FieldKind kind, double value) override {
    const auto& kinds = learned_numbers();
    if (const auto at = std::ranges::find(kinds, kind); at != kinds.end()) {
      result_.numbers[at - kinds.begin()] = value;
    }
  }

  void append(FieldKind kind, std::string_view piece) override {
    if (kind != FieldKind::body || result_.sequence.size() >= kMaxWords) return;
    add_sequence(place_of(kind), body_splitter_.feed(body_folder_.feed(piece)));
  }

  void end_value(FieldKind kind) override {
    if (kind != FieldKind::body) return;
    add_sequence(place_of(kind), body_splitter_.finish(body_folder_.finish()));
    result_.sequence.push_back(Extract::kBreak);
  }

  Extract finish() {
    std::size_t body_words = 0;
    for (const Extract::Term& term : result_.terms) {
      const FieldKind kind = result_.fields[term.field].kind;
      if (kind == FieldKind::subject && term.kind == TermKind::word) result_.identity += term.hash;
      if (kind != FieldKind::body) continue;
      ++body_words;
      result_.identity += term.hash;
      std::uint64_t& least = least_hashes_[term.hash % least_hashes_.size()];
      least = std::min(least, term.hash);
    }
    // MinHash: two texts agree in a bucket as often as they share words.
    for (std::size_t i = 0; i < least_hashes_.size() && body_words >= kMinWordsForLikeness; ++i) {
      std::uint64_t& band = result_.likeness[i % result_.likeness.size()];
      band = hash_of(band, least_hashes_[i]);
    }
    result_.site_clues = clues_.take();
    return std::move(result_);
  }

 private:
  struct Place {
    std::uint32_t field;
    std::uint64_t hash;
  };

  HeaderUse use_of(std::string_view header) const {
    const bool allowed = std::ranges::count(exclusions_.allowed_headers, header) != 0;
    return allowed ? HeaderUse::words : use_of_header(header);
  }

  void note_header(std::string_view name, std::string_view value) {
    if (name == "message-id" || name == "date" || name == "from")
      result_.identity += hash_of(value);
    if (name == "list-id") result_.origin = hash_of(value);
    clues_.note(name, value);
    if (use_of(name) != HeaderUse::none && name.size() <= kMaxValueBytes &&
        result_.fields.size() < kMaxFields) {
      add(place_of({FieldKind::header, name}), TermKind::presence, "");
    }
  }

  Place place_of(FieldRef field) {
    const std::uint64_t hash = hash_of(hash_of(info(field.kind).name), hash_of(field.name));
    const auto fresh = static_cast<std::uint32_t>(result_.fields.size());
    const std::uint32_t index = known_fields_.find_or_add(hash, fresh);
    if (index == fresh) result_.fields.push_back({field.kind, std::string(field.name)});
    return {index, hash};
  }

  std::uint32_t add(Place place, TermKind kind, std::string_view text) {
    if (result_.terms.size() == kMaxWords) return Extract::kBreak;
    const std::uint64_t hash =
        hash_of(place.hash + static_cast<std::uint64_t>(kind), hash_of(text));
    const auto fresh = static_cast<std::uint32_t>(result_.terms.size());
    const std::uint32_t index = known_terms_.find_or_add(hash, fresh);
    if (index == fresh) {
      result_.terms.push_back({hash, place.field, static_cast<std::uint32_t>(result_.text.size()),
                               static_cast<std::uint16_t>(text.size()), kind});
      result_.text += text;
    }
    return index;
  }

  void add_sequence(Place place, WordSplitter::Words words) {
    for (const std::string_view word : words) {
      if (result_.sequence.size() >= kMaxWords) return;
      result_.sequence.push_back(add(place, TermKind::word, word));
    }
  }

  void add_subject(Place place, const std::string& subject) {
    if (const std::string_view tag = leading_tag(subject); !tag.empty()) {
      add(place, TermKind::subject_tag, tag);
    }
    add_sequence(place, splitter_.finish(subject));
    result_.sequence.push_back(Extract::kBreak);
  }

  const Exclusions& exclusions_;
  Extract result_;
  HashIndex known_fields_;
  HashIndex known_terms_{1024};
  std::array<std::uint64_t, 32> least_hashes_{};
  SiteClues clues_;
  TextFolder folder_;
  WordSplitter splitter_;
  TextFolder body_folder_;
  WordSplitter body_splitter_;
};

}  // namespace

const std::vector<FieldKind>& learned_numbers() {
  static const std::vector<FieldKind> kKinds = [] {
    std::vector<FieldKind> kinds;
    for (const FieldInfo& field : field_table()) {
      if (field.learn == Learn::number) kinds.push_back(field.kind);
    }
    return kinds;
  }();
  return kKinds;
}

Extract extract(std::string_view message, const ParserOptions& options,
                const Exclusions& exclusions) {
  Extractor extractor(exclusions);
  parse_message(message, options, extractor);
  return extractor.finish();
}

}  // namespace riddle
