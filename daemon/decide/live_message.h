// One message in transit, from MAIL to its verdict.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "config/disposition.h"
#include "daemon/decide/site.h"
#include "daemon/decide/tagging.h"
#include "mail/parser.h"
#include "rules/match/scan.h"

namespace riddle {

/// An exception from reading or matching the message is answered with `on_limit` or `on_error`.
class LiveMessage {
 public:
  /// `envelope` has what is known so far. With `refuse_at_end`, no refusal goes out earlier.
  LiveMessage(Site& site, Envelope envelope, bool refuse_at_end);
  LiveMessage(const LiveMessage&) = delete;
  LiveMessage& operator=(const LiveMessage&) = delete;
  ~LiveMessage();

  void macro(std::string name, std::string_view value);

  /// Judges the envelope up to `stage`, which is connect, helo or mail.
  Response begin(Stage stage);
  /// A refusal is of this recipient only.
  Response recipient(std::string_view path);
  Response data();
  void header(std::string_view name, std::string_view value);
  Response end_of_headers();
  void take_body(std::string_view chunk);
  Response body(std::string_view chunk);
  Response end_of_message();
  void exceed_limit(const std::string& limit);
  /// A temporary failure for a reason of the daemon's own, whatever the rules and settings say.
  Response turn_away(Trouble reason);

 private:
  template <class Step>
  void attempt(const Step& step);
  void fail_with(const std::exception& error);
  void give_up(Action action, Trouble trouble, std::string_view wording);
  void close_envelope();
  void close_headers();
  void reach(Stage stage);
  bool needs_content() const;
  Response respond();
  std::vector<Edit> edits() const;
  void report(const Verdict* verdict, Action action, std::string_view recipient) const;

  Site& site_;
  std::shared_ptr<const LoadedConfig> config_;
  const Settings& settings_;
  Envelope envelope_;
  std::string queue_id_;
  bool refuse_at_end_;

  Scan scan_;
  std::optional<MessageParser> parser_;
  Tagger tagger_;
  Stage stage_ = Stage::connect;
  std::size_t envelope_bytes_ = 0;
  std::chrono::nanoseconds busy_{};

  /// Set once the verdict is fixed, or once there is trouble.
  std::optional<Disposition> disposition_;
  std::optional<Verdict> verdict_;
  Stage decided_at_ = Stage::connect;
  std::optional<Trouble> trouble_;
};

}  // namespace riddle
