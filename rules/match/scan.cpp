#include "rules/match/scan.h"

#include <algorithm>

#include "base/strings.h"
#include "rules/operand.h"

namespace riddle {
namespace {

// Enough for the start of a match that ends in the next piece.
constexpr std::size_t kBytesBeforePiece = 400;

// Between words where there are any, since the end of one could pass for another.
std::size_t start_of_end(std::string_view text) {
  const std::string_view before = truncate(text, text.size() - kBytesBeforePiece);
  const std::size_t gap = before.find_last_of(" \n");
  return gap != std::string_view::npos && before.size() - gap <= kMaxWordBytes ? gap
                                                                               : before.size();
}

void keep_end(std::string& end, std::string_view piece) {
  if (piece.size() > 2 * kBytesBeforePiece) {
    end = piece.substr(start_of_end(piece));
    return;
  }
  end += piece;
  if (end.size() > 2 * kBytesBeforePiece) end.erase(0, start_of_end(end));
}

}  // namespace

bool Scan::wants_part_of(FieldKind kind, std::string_view domain) const {
  const FieldIndex* index = matcher_->index_of(kind);
  if (index == nullptr) return false;
  // Any other name may have a second spelling.
  const bool is_plain =
      is_folded_word(domain) && !contains(domain, "xn--") && !domain.ends_with('.');
  return !is_plain || !index->phrases.empty() || index->patterns || index->verbatim ||
         index->values.may_match_part_of(domain);
}

void Scan::text(FieldRef field, std::string_view value) {
  if (senders_ != nullptr) senders_->note(field, value);
  const FieldIndex* index = matcher_->index_of(field);
  if (index == nullptr) return;
  const FieldInfo& about = info(field.kind);
  if (about.streamed()) {
    feed_stream(field.kind, value, true);
    return;
  }
  const std::string_view raw = value;
  if (index->verbatim) index->verbatim->match(value, searching());
  const bool is_plain = keeps_bytes(about.type) || is_folded_word(value);
  const bool has_other_spelling =
      is_name(about.type) && (!is_plain || contains(value, "xn--") || value.ends_with('.'));
  if (has_other_spelling) index->values.match(comparable_name(about.type, value), hits_);
  if (!is_plain) value = folder_.finish(value);
  if (!index->phrases.empty()) {
    progress_.clear();
    splitter_.feed(value, true,
                   [this, index](Words words) { index->phrases.match(words, progress_, hits_); });
  }
  if (index->patterns) index->patterns->match(value, searching());
  for (const PatternSet& patterns : index->on_bytes) patterns.match(value, searching());
  if (!has_other_spelling) index->values.match(value, hits_);
  if (field.kind == FieldKind::rcpt_every) keep_common_hits();
  record_hits(raw);
}

void Scan::number(FieldKind kind, double value) {
  if (const FieldIndex* index = matcher_->index_of(kind)) index->values.match(value, hits_);
  record_hits();
}

void Scan::append(FieldKind kind, std::string_view piece) { feed_stream(kind, piece, false); }

void Scan::end_value(FieldKind kind) { feed_stream(kind, {}, true); }

void Scan::feed_stream(FieldKind kind, std::string_view piece, bool last) {
  const FieldIndex* index = matcher_->index_of(kind);
  if (index == nullptr) return;
  match_stream(kind, *index, piece, last);
  if (matched_ == nullptr) return;
  std::string& end = stream_of(kind).end;
  last ? end.clear() : keep_end(end, piece);
}

void Scan::match_stream(FieldKind kind, const FieldIndex& index, std::string_view raw, bool last) {
  Stream& stream = stream_of(kind);
  if (index.verbatim) feed_verbatim(stream, *index.verbatim, raw, last);
  std::string_view piece = raw;
  if (kind != FieldKind::raw_body)
    piece = last ? stream.folder.finish(piece) : stream.folder.feed(piece);
  stream.start += piece.substr(0, index.values.longest_operand() + 1 - stream.start.size());
  if (stream.start.empty()) return;

  if (!index.phrases.empty()) {
    const auto match = [&](Words words) {
      if (matched_ != nullptr) return match_and_keep(index.phrases, stream, raw, piece, words);
      index.phrases.match(words, stream.progress, hits_);
      record_hits();
    };
    stream.splitter.feed(piece, last, std::cref(match));
  }
  if (index.patterns) {
    if (!stream.patterns) stream.patterns.emplace(*index.patterns);
    stream.patterns->feed(piece, hits_);
    if (last) stream.patterns->finish(searching());
  }
  // A start longer than every operand settles `is` and `exists` as the whole value would.
  if (last || stream.start.size() > index.values.longest_operand()) {
    index.values.match(stream.start, hits_);
  }
  if (last) {
    stream.progress.clear();
    stream.patterns.reset();
    stream.start.clear();
  }
  record_hits(raw, stream.end);
}

// A few words at a time, so that only the text around a phrase is kept and searched again.
void Scan::match_and_keep(const PhraseIndex& phrases, Stream& stream, std::string_view raw,
                          std::string_view folded, Words words) {
  for (std::size_t at = 0; at < words.size(); at += kMaxPhraseWords) {
    const Words some = words.subspan(at, std::min(kMaxPhraseWords, words.size() - at));
    phrases.match(some, stream.progress, hits_);
    if (at == 0 && !stream.end.empty()) {
      // A phrase, or the first word, may have begun in an earlier piece.
      record_hits(raw, stream.end);
    } else {
      const char* start = at == 0 ? folded.data() : words[at + 1 - kMaxPhraseWords].start;
      record_hits({start, some.back().start + some.back().size});
    }
  }
}

Scan::Stream& Scan::stream_of(FieldKind kind) {
  if (kind == FieldKind::body_shown) return shown_body_;
  return kind == FieldKind::body ? body_ : raw_body_;
}

void Scan::feed_verbatim(Stream& stream, const PatternSet& patterns, std::string_view piece,
                         bool last) {
  if (!stream.verbatim) stream.verbatim.emplace(patterns);
  stream.verbatim->feed(stream.line_ends.feed(piece), hits_);
  if (last) {
    stream.verbatim->finish(searching());
    stream.verbatim.reset();
    stream.line_ends = {};
  }
  record_hits(piece, stream.end);
}

void Scan::keep_common_hits() {
  std::ranges::sort(hits_);
  if (!common_hits_) common_hits_ = hits_;
  const auto has = [&](ConditionId hit) { return std::ranges::binary_search(hits_, hit); };
  std::erase_if(*common_hits_,
                [&](ConditionId hit) { return !has(hit & ~kUndecided) && !has(hit | kUndecided); });
  for (ConditionId& hit : *common_hits_) {
    if (!has(hit & ~kUndecided)) hit |= kUndecided;
  }
  hits_.clear();
}

void Scan::record_hits(std::string_view value, std::string_view before) {
  for (const ConditionId hit : hits_) {
    if (hit < kUndecided && matcher_->is_counted(hit) &&
        ++occurrences_[hit] < matcher_->conditions()[hit]->at_least) {
      continue;
    }
    if (matched_ != nullptr && hit < kUndecided && !true_conditions_.has(hit))
      matched_->note(hit, before, value);
    add(hit);
  }
  hits_.clear();
}

void Scan::close(const FieldKinds& kinds) {
  closed_ |= kinds;
  if (common_hits_ && kinds.has(FieldKind::rcpt_every)) {
    hits_ = *common_hits_;
    record_hits();
  }
}

void Scan::close(Stage stage) { close(fields_closing_at(stage)); }

}  // namespace riddle
