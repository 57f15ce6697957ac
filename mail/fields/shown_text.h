// `body.shown` and `url.shown`: the text of the parts that a mail client shows, with its disguises
// removed, and their links.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mail/context.h"
#include "mail/field.h"
#include "mail/mime/part.h"

namespace riddle {

/// Of the choices in a multipart/alternative a client shows the last that it knows, so what is in
/// each is held until the next one begins.
class ShownText {
 public:
  ShownText(ParseContext& context, FieldSink& sink) : context_(context), sink_(sink) {}

  /// Every entity, containers included.
  void part(const Part& part, std::size_t depth);
  void begin_text(const Part& part);
  /// Visible text, in any chunks of whole characters.
  void text(std::string_view piece);
  void link(std::string_view url);
  void end_text();
  void finish();

 private:
  /// What clients prefer comes last.
  enum class Kind : std::uint8_t { none, other, plain, html };
  enum class Fate : std::uint8_t { shown, held, unread };

  Fate choose(const Part& part);
  Fate fate_past_limit() const;
  void end_alternative();
  void pass_on_windows();
  void pass_on_all();
  void pass_on(std::string& text);

  ParseContext& context_;
  FieldSink& sink_;
  std::string text_;
  std::vector<std::string> links_;
  std::size_t size_of_links_ = 0;
  Fate fate_ = Fate::shown;
  Fate fate_of_links_ = Fate::shown;
  std::size_t size_ = 0;

  /// Of the outermost multipart/alternative that is open.
  std::optional<std::size_t> alternative_depth_;
  Kind held_kind_ = Kind::none;
  bool in_new_choice_ = false;
};

}  // namespace riddle
