// One message's way through a Matcher.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bits.h"
#include "mail/text/fold.h"
#include "mail/text/words.h"
#include "rules/match/matcher.h"
#include "rules/verdict.h"

namespace riddle {

/// A condition is true once a value satisfies it, false once its field is closed, and unknown
/// until then. The matcher must outlive the scan and its verdicts.
class Scan : public FieldSink {
 public:
  explicit Scan(const Matcher& matcher);

  bool wants(FieldRef field) const override { return matcher_.index_of(field) != nullptr; }
  bool wants_part_of(FieldKind kind, std::string_view domain) const override;
  void text(FieldRef field, std::string_view value) override;
  void number(FieldKind kind, double value) override;
  void append(FieldKind kind, std::string_view piece) override;
  void end_value(FieldKind kind) override;

  /// Says that no more values of these fields will come.
  void close(const FieldKinds& kinds);
  void close(Stage stage);

  /// The verdict, once nothing that is still unknown can change it.
  std::optional<Verdict> early_verdict() const;
  /// The verdict if nothing more comes. A rule that is still unknown does not trigger.
  Verdict final_verdict() const;

  bool has_unknown_shadow_rules() const;
  /// Every rule that is true, whether or not it has a say.
  std::vector<RuleId> triggered() const;
  Truth truth_of(NodeId node) const;

 private:
  struct Stream {
    TextFolder folder;
    WordSplitter splitter;
    PhraseIndex::Progress progress;
    std::optional<PatternStream> patterns;
    /// As much of the value as `is` and `exists` need.
    std::string start;
  };

  void feed_stream(FieldKind kind, std::string_view piece, bool last);
  void keep_common_hits();
  void record_hits();
  Bits candidates(std::size_t closed_stages) const;
  std::size_t closed_stages() const;
  /// The true rules of a range, or with `first_only` the first; nothing if that depends on an
  /// unknown rule and `wait` is set.
  std::optional<std::vector<const Rule*>> true_rules(const Bits& among, Matcher::RuleRange range,
                                                     bool first_only, bool wait) const;
  std::optional<Verdict> decide(bool wait) const;

  const Matcher& matcher_;
  FieldKinds closed_;
  Bits true_conditions_;
  Hits hits_;
  /// The conditions on rcpt.every that all recipients so far satisfy.
  std::optional<Hits> common_hits_;

  TextFolder folder_;
  WordSplitter splitter_;
  PhraseIndex::Progress progress_;
  Stream body_;
  Stream raw_body_;
};

}  // namespace riddle
