// What is gathered for the journal while a message streams by.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "daemon/decide/journal_sink.h"
#include "mail/release_pass.h"

namespace riddle {

class JournalNotes {
 public:
  /// The config must have a journal. Only with `heeds_pass` can the message be a released one.
  JournalNotes(JournalSink& sink, const LoadedConfig& config, bool heeds_pass);

  MatchedValueNotes& matched() { return matched_; }
  void header(std::string_view name, std::string_view value);
  void body(std::string_view chunk);

  /// Whether `copies` has a message kept that ends with these.
  bool is_copy_due(std::span<const Judgement> judgements) const;
  void drop_copy() { copy_.reset(); }
  /// Whether the rest of the message is still of use.
  bool needs_body() const { return copy_ || shows_pass(); }
  bool is_behind() const { return copy_ && copy_->start && copy_->start->is_behind(); }

  bool shows_pass() const { return digest_.has_value(); }
  /// Once, at the end of the message.
  bool has_valid_pass();

  /// Fills in the rest of the report, and hands it over. The copy can go with one report only.
  void send(MessageReport report, bool with_copy);

 private:
  void append(std::string_view bytes);
  void end_headers();

  JournalSink& sink_;
  const Settings& settings_;
  bool heeds_pass_;
  bool in_headers_ = true;
  KeyHeaders headers_;
  MatchedValueNotes matched_;
  std::optional<MessageCopy> copy_;
  std::string pass_;
  std::optional<ContentDigest> digest_;
};

}  // namespace riddle
