// The fields that come from the headers of a message.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "mail/context.h"
#include "mail/field.h"
#include "mail/fields/auth_results.h"
#include "mail/fields/from_domain.h"
#include "mail/text/capitals.h"

namespace riddle {

/// Turns the headers of the message itself into fields.
class HeaderFields {
 public:
  HeaderFields(ParseContext& context, FieldSink& sink)
      : context_(context), sink_(sink), results_(context.options) {}

  void take_as_arriving(const AuthMethods& checked) { results_.take_as_arriving(checked); }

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
  void add_from(std::string_view value);
  void add_sender(const std::string& address, std::string_view name);
  void add_lists(std::string_view value);
  /// Returns how many addresses there are.
  std::size_t add_addresses(const AddressKinds& kinds, std::string_view value, bool needed);

  ParseContext& context_;
  FieldSink& sink_;
  TrustedResults results_;
  bool has_subject_ = false;
  bool has_lists_ = false;
  FromDomain from_domain_;
  /// For reply_to.other.
  std::string first_from_;
  std::vector<std::string> reply_addresses_;
  Capitals subject_capitals_;
  std::size_t subject_length_ = 0;
  std::size_t to_count_ = 0;
  std::size_t cc_count_ = 0;
};

}  // namespace riddle
