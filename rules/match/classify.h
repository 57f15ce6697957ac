// Runs stored mail through the parser and the matcher, without the tags that the daemon gave it.
#pragma once

#include <string_view>

#include "mail/field_values.h"
#include "mail/fields/envelope.h"
#include "mail/options.h"
#include "rules/match/scan.h"

namespace riddle {

/// How stored mail is read: with the site's settings, and with as much envelope as the user gave.
struct Reading {
  ParserOptions options;
  Envelope envelope;
  /// If set, the one among the envelope's recipients for whom the mail is judged.
  std::string recipient;
  Thresholds thresholds;
  RecipientLists lists;
  /// Which of the matcher's orders of files.
  std::size_t order = 0;
};

struct Judged {
  Truths truths;
  Verdict verdict;
};

/// Runs a whole message through the matcher. Throws LimitExceeded.
Scan scan_message(const Matcher& matcher, std::string_view message, const Reading& reading,
                  Senders* senders = nullptr);
/// The same, with the verdict by the reading's thresholds and lists.
Judged judge_message(const Matcher& matcher, std::string_view message, const Reading& reading);

/// Every field, for showing it. Throws LimitExceeded.
FieldValues read_fields(std::string_view message, const Reading& reading,
                        bool with_byte_fields = false);

}  // namespace riddle
