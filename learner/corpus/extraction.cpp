#include "learner/corpus/extraction.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/hash.h"
#include "base/strings.h"
#include "learner/corpus/bare_note.h"
#include "mail/own_tags.h"
#include "mail/parser.h"
#include "mail/text/capitals.h"
#include "mail/text/fold.h"
#include "mail/text/words.h"
#include "rules/operand.h"

namespace riddle {
namespace {

// Rules see all of a message, but one huge message must not swell the learner.
constexpr std::size_t kMaxWords = 20'000;
constexpr std::size_t kUsualTerms = 512;
constexpr std::size_t kMaxValueBytes = 100;
constexpr std::size_t kMaxSignRun = 3;
constexpr std::size_t kMaxFields = 200;
constexpr std::size_t kMinWordsForMinHash = 10;

// A currency sign or `%` is a word already.
bool is_sign(int character) {
  return character != '%' &&
         (U_GET_GC_MASK(character) & (U_GC_P_MASK | U_GC_S_MASK) & ~U_GC_SC_MASK) != 0;
}

std::vector<std::string> blocks_around(std::string_view address) {
  const std::optional<Network> host = parse_network(address);
  if (!host) return {};
  std::vector<std::string> blocks;
  for (const unsigned bits :
       host->is_ipv4() ? std::array{104U, 112U, 120U} : std::array{16U, 32U, 48U}) {
    blocks.push_back(to_string(host->widened(bits)));
  }
  return blocks;
}

class Extractor : public FieldSink {
 public:
  Extractor(const Exclusions& exclusions, const ParserOptions& options)
      : exclusions_(exclusions), options_(options) {
    result_.numbers.resize(learned_numbers().size());
    result_.terms.reserve(kUsualTerms);
    result_.sequence.reserve(kUsualTerms);
    least_hashes_.fill(UINT64_MAX);
  }

  bool wants(FieldRef field) const override {
    if (field.kind == FieldKind::raw_header) return true;
    if (field.kind == FieldKind::header) {
      return use_of(field.name) == HeaderUse::words;
    }
    return info(field.kind).learn != Learn::nothing || field.kind == FieldKind::body_shown_size;
  }

  void text(FieldRef field, std::string_view value) override {
    if (field.kind == FieldKind::raw_header) {
      note_header(field.name, value);
      return;
    }
    bare_note_.value(field.kind, value);
    const Learn learn = info(field.kind).learn;
    if (learn == Learn::nothing || result_.fields.size() > kMaxFields) return;
    result_.results |= results_shown_by(field.kind);
    if (!is_telling_result(field.kind, value)) return;
    const Place place = place_of(field);
    const std::string_view folded = folder_.finish(value);
    if (field.kind == FieldKind::subject_shown) {
      add_subject(place, without_filter_tags(value));
    } else if (info(field.kind).type == FieldType::ip) {
      for (const std::string& block : blocks_around(value)) add(place, TermKind::value, block);
    } else if (learn == Learn::words) {
      splitter_.feed(folded, true, [&](Words words) {
        for (const Word& word : words) add(place, TermKind::word, word.text());
      });
    } else if (!folded.empty() && folded.size() <= kMaxValueBytes) {
      const FieldType type = info(field.kind).type;
      add(place, learn == Learn::category ? TermKind::category : TermKind::value,
          is_name(type) ? comparable_name(type, value) : std::string(folded));
      if (field.kind == FieldKind::from_domain && result_.origin == 0)
        result_.origin = hash_of(folded);
    }
  }

  void number(FieldKind kind, double value) override {
    bare_note_.number(kind, value);
    const auto& kinds = learned_numbers();
    if (const auto at = std::ranges::find(kinds, kind); at != kinds.end()) {
      result_.numbers[at - kinds.begin()] = value;
    }
  }

  void append(FieldKind kind, std::string_view piece) override {
    if (kind != FieldKind::body_shown || result_.sequence.size() >= kMaxWords) return;
    const std::string_view folded = body_folder_.feed(piece);
    add_signs(place_of(kind), folded);
    add_sequence(place_of(kind), body_splitter_, folded, false);
  }

  void end_value(FieldKind kind) override {
    if (kind != FieldKind::body_shown) return;
    add_sequence(place_of(kind), body_splitter_, body_folder_.finish(), true);
    result_.sequence.push_back(Extract::kBreak);
  }

  Extract finish() {
    // The parser counted the capitals of any filter's tag too.
    number(FieldKind::subject_capitals, subject_capitals_.share());
    std::size_t body_words = 0;
    for (const Extract::Term& term : result_.terms) {
      const FieldKind kind = result_.fields[term.field].kind;
      if (kind == FieldKind::subject_shown && term.kind == TermKind::word)
        result_.identity += term.hash;
      if (kind != FieldKind::body_shown || term.kind != TermKind::word) continue;
      ++body_words;
      result_.identity += term.hash;
      std::uint64_t& least = least_hashes_[term.hash % least_hashes_.size()];
      least = std::min(least, term.hash);
    }
    // MinHash: two texts agree in a bucket as often as they share words.
    for (std::size_t i = 0; i < least_hashes_.size() && body_words >= kMinWordsForMinHash; ++i) {
      std::uint64_t& band = result_.minhash_bands[i % result_.minhash_bands.size()];
      band = hash_of(band, least_hashes_[i]);
    }
    result_.is_bare_note = bare_note_.holds();
    result_.delivery_path = path_reader_.take();
    return std::move(result_);
  }

 private:
  struct Place {
    std::uint32_t field;
    std::uint64_t hash;
  };

  HeaderUse use_of(std::string_view header) const {
    const bool allowed = std::ranges::count(exclusions_.allowed_headers, header) != 0;
    return allowed && !(options_.spam_headers && is_spam_header(header)) ? HeaderUse::words
                                                                         : use_of_header(header);
  }

  void note_header(std::string_view name, std::string_view value) {
    if (name == "message-id" || name == "date" || name == "from")
      result_.identity += hash_of(value);
    if (name == "list-id") result_.origin = hash_of(value);
    if (options_.has_dns_lists && equals_ignoring_case(name, kListedHeader))
      result_.results |= results_shown_by(FieldKind::listed);
    path_reader_.note(name, value);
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

  // Each punctuation mark or symbol, alone and as often as it stands in a row, up to three times.
  void add_signs(Place place, std::string_view text) {
    static constexpr ByteSet kNoSign([](char c) { return is_alnum(c) || c == ' '; });
    for (std::size_t next = 0; (next += kNoSign.span(text.substr(next))) < text.size();) {
      const std::size_t start = next;
      if (!is_sign(next_character(text, next))) continue;
      const std::string_view sign = text.substr(start, next - start);
      add(place, TermKind::sign, sign);
      for (std::size_t run = 2; text.substr(next).starts_with(sign); ++run) {
        next += sign.size();
        if (run <= kMaxSignRun) add(place, TermKind::sign, text.substr(start, next - start));
      }
    }
  }

  void add_sequence(Place place, WordSplitter& splitter, std::string_view text, bool last) {
    splitter.feed(text, last, [&](Words words) {
      for (const Word& word : words) {
        if (result_.sequence.size() >= kMaxWords) return;
        result_.sequence.push_back(add(place, TermKind::word, word.text()));
      }
    });
  }

  void add_subject(Place place, const std::string& untagged) {
    subject_capitals_.add(untagged);
    const std::string_view subject = folder_.finish(untagged);
    add_signs(place, subject);
    if (const std::string_view tag = leading_tag(subject); !tag.empty()) {
      add(place, TermKind::subject_tag, tag);
    }
    add_sequence(place, splitter_, subject, true);
    result_.sequence.push_back(Extract::kBreak);
  }

  const Exclusions& exclusions_;
  const ParserOptions& options_;
  Extract result_;
  HashIndex known_fields_;
  HashIndex known_terms_{2 * kUsualTerms};
  std::array<std::uint64_t, 32> least_hashes_{};
  DeliveryPathReader path_reader_;
  BareNoteTest bare_note_;
  Capitals subject_capitals_;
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
  Extractor extractor(exclusions, options);
  parse_as_it_arrived(message, options, extractor);
  return extractor.finish();
}

}  // namespace riddle
