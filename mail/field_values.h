// A sink that collects all fields of a message.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "mail/field.h"

namespace riddle {

/// Keeps every field of a message, for showing it. Its memory grows with the message.
class FieldValues : public FieldSink {
 public:
  explicit FieldValues(bool with_byte_fields = false) : with_byte_fields_(with_byte_fields) {}

  /// Numbers are kept as their shortest exact text.
  const std::map<Field, std::vector<std::string>>& all() const { return values_; }
  const std::vector<std::string>& of(const Field& field) const;

  bool wants(FieldRef /*field*/) const override { return true; }
  bool wants_byte_fields() const override { return with_byte_fields_; }
  void text(FieldRef field, std::string_view value) override;
  void number(FieldKind kind, double value) override;
  void append(FieldKind kind, std::string_view piece) override;
  void end_value(FieldKind kind) override;

 private:
  bool with_byte_fields_;
  std::map<Field, std::vector<std::string>> values_;
  std::map<FieldKind, std::string> unfinished_;
};

}  // namespace riddle
