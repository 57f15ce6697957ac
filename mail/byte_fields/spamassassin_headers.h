// What SpamAssassin's header and mimeheader rules are matched against.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mail/field.h"
#include "mail/fields/envelope.h"
#include "mail/mime/encoded_words.h"
#include "mail/options.h"

namespace riddle {

/// Keeps the headers of the message until their end, since a rule sees all of one name together.
class SpamAssassinHeaders {
 public:
  SpamAssassinHeaders(const ParserOptions& options, FieldSink& sink)
      : options_(options), sink_(sink), decoder_(options.default_charset, ignored_) {}

  /// A milter is not shown the Received and Return-Path that the MTA adds. This makes them up.
  void take_envelope(const Envelope& envelope);
  void add(std::string_view written);
  void finish();
  /// The last one, decoded.
  std::string subject();

  void emit_mime_header(std::string_view written);

 private:
  /// By header, all that follows the colon.
  using Values = std::vector<std::string_view>;

  std::string decoded(std::string_view name, std::string_view raw);
  Values values_of(std::initializer_list<std::string_view> names) const;
  void emit(std::string_view name, const Values& values);
  void emit_mailboxes(std::string_view name, const Values& values);
  void emit_all(std::string_view name, std::span<const std::string> headers);
  void emit_relays();
  void emit_trusted_and_untrusted(std::size_t own_received);
  std::optional<std::string> sender_in_headers() const;

  const ParserOptions& options_;
  FieldSink& sink_;
  /// The other fields report them.
  Defects ignored_;
  HeaderDecoder decoder_;
  std::vector<std::string> written_;
  std::size_t bytes_ = 0;
  /// Points into `written_`, and so is filled only at the end.
  std::map<std::string, Values, std::less<>> by_name_;
};

/// Whether SpamAssassin makes up a header of this name, in lower case, in place of any real one.
bool is_pseudo_header(std::string_view name);
/// Whether it knows that name only in capitals, and takes any other spelling for a real header.
bool is_pseudo_header_in_capitals(std::string_view name);

}  // namespace riddle
