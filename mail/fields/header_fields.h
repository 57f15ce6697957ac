// The fields that come from the headers of a message.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "mail/context.h"
#include "mail/field.h"
#include "mail/fields/auth_results.h"
#include "mail/text/capitals.h"

namespace riddle {

/// Turns the headers of the message itself into fields.
class HeaderFields {
 public:
  HeaderFields(ParseContext& context, FieldSink& sink)
      : context_(context), sink_(sink), auth_results_(context.options.trusted_authserv_ids, sink) {}

  /// `name` is in lower case, and `value` is unfolded.
  void add(std::string_view name, std::string_view value);
  void finish();

 private:
  struct AddressKinds {
    FieldKind address;
    FieldKind name;
    FieldKind domain;
  };

  void add_subject(std::string_view value);
  void add_from_domain(std::string_view domain);
  /// Returns how many addresses there are.
  std::size_t add_addresses(const AddressKinds& kinds, std::string_view value, bool needed);

  ParseContext& context_;
  FieldSink& sink_;
  AuthResults auth_results_;
  bool has_subject_ = false;
  bool has_from_ = false;
  /// In ASCII, of the first address in From.
  std::optional<std::string> from_domain_;
  bool has_other_from_ = false;
  Capitals subject_capitals_;
  std::size_t subject_length_ = 0;
  std::size_t to_count_ = 0;
  std::size_t cc_count_ = 0;
};

}  // namespace riddle
