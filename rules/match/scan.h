// One message's way through a Matcher.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mail/text/fold.h"
#include "mail/text/line_ends.h"
#include "mail/text/words.h"
#include "rules/match/matched_values.h"
#include "rules/match/truths.h"

namespace riddle {

/// Takes the fields of a message, and finds the conditions that they satisfy.
class Scan : public FieldSink, public Truths {
 public:
  /// Rules expire as of `now`. `senders`, if given, is told the fields that it needs.
  explicit Scan(const Matcher& matcher, Senders* senders = nullptr,
                std::time_t now = std::time(nullptr))
      : Truths(matcher, now), senders_(senders) {}

  /// `matched` must outlive the scan.
  void keep_values_in(MatchedValueNotes& matched) { matched_ = &matched; }

  bool wants(FieldRef field) const override {
    return matcher_->index_of(field) != nullptr || (senders_ != nullptr && Senders::wants(field));
  }
  bool wants_part_of(FieldKind kind, std::string_view domain) const override;
  bool wants_byte_fields() const override { return matcher_->has_byte_fields(); }
  void text(FieldRef field, std::string_view value) override;
  void number(FieldKind kind, double value) override;
  void append(FieldKind kind, std::string_view piece) override;
  void end_value(FieldKind kind) override;

  /// Says that no more values of these fields will come.
  void close(const FieldKinds& kinds);
  void close(Stage stage);

 private:
  struct Stream {
    TextFolder folder;
    WordSplitter splitter;
    PhraseIndex::Progress progress;
    std::optional<PatternStream> patterns;
    /// For `verbatim`: text that was encoded may still have CRLF.
    LineEnds line_ends;
    std::optional<PatternStream> verbatim;
    /// As much of the value as `is` and `exists` need.
    std::string start;
    /// For `matched_`: the end of the pieces so far.
    std::string end;
  };

  void feed_stream(FieldKind kind, std::string_view piece, bool last);
  void match_stream(FieldKind kind, const FieldIndex& index, std::string_view raw, bool last);
  void match_and_keep(const PhraseIndex& phrases, Stream& stream, std::string_view raw,
                      std::string_view folded, Words words);
  Stream& stream_of(FieldKind kind);
  void feed_verbatim(Stream& stream, const PatternSet& patterns, std::string_view piece, bool last);
  Searching searching() { return {hits_, true_conditions_, steps_}; }
  void keep_common_hits();
  void record_hits(std::string_view value = {}, std::string_view before = {});

  Senders* senders_;
  MatchedValueNotes* matched_ = nullptr;
  Hits hits_;
  StepsTaken steps_;
  /// The conditions on rcpt.every that all recipients so far satisfy.
  std::optional<Hits> common_hits_;

  TextFolder folder_;
  WordSplitter splitter_;
  PhraseIndex::Progress progress_;
  Stream body_;
  Stream shown_body_;
  Stream raw_body_;
};

}  // namespace riddle
