#include "mail/byte_fields/spamassassin_html.h"

#include "base/strings.h"
#include "mail/byte_fields/paragraphs.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxBaseLength = 256;

bool is_listed(std::string_view name, std::string_view names) {
  return name.size() < names.size() && contains(names, " " + std::string(name) + " ");
}

std::string_view gap_at(std::string_view tag) {
  if (tag == "br" || tag == "div") return "\n";
  if (is_listed(tag, " li th td dt dd embed h1 h2 h3 h4 h5 h6 ")) return " ";
  return is_listed(tag, " p hr blockquote pre listing plaintext xmp title ") ? "\n\n" : "";
}

bool holds_link(std::string_view tag, std::string_view attribute) {
  if (attribute == "href") return is_listed(tag, " a area link base ");
  if (attribute == "src") return is_listed(tag, " img frame iframe embed script bgsound ");
  if (attribute == "background") return is_listed(tag, " body table tr td ");
  return (tag == "form" && attribute == "action") || attribute == "data-saferedirecturl";
}

}  // namespace

void SpamAssassinHtml::finish() {
  tokenizer_.finish();
  if (has_space_) text_(" ");
}

void SpamAssassinHtml::characters(std::string_view text) {
  if (text.empty()) return;
  std::string shown;
  if (!std::exchange(is_in_text_, true) && std::exchange(has_space_, false)) shown += ' ';
  while (!text.empty()) {
    std::size_t length = space_length(text);
    if (length > 0) {
      has_space_ = !is_after_gap_;
    } else {
      if (std::exchange(has_space_, false)) shown += ' ';
      is_after_gap_ = false;
      const bool is_curly_quote = text.starts_with("“") || text.starts_with("”");
      shown += is_curly_quote ? '"' : text.front();
      length = is_curly_quote ? 3 : 1;
    }
    text.remove_prefix(length);
  }
  text_(shown);
}

void SpamAssassinHtml::attribute(std::string_view tag, std::string_view name,
                                 std::string_view value) {
  value = trim(value);
  if (tag == "meta" && name == "content") {
    const std::size_t mark = lower(value).find("url=");
    if (mark != std::string::npos) link_(trim(value.substr(mark + 4)));
  }
  if (value.empty() || !holds_link(tag, name)) return;
  link_(!base_.empty() && is_relative(value) ? resolve(value, base_) : value);
  if (tag == "base" && scheme_length(value) > 0 && value.size() <= kMaxBaseLength) base_ = value;
}

bool SpamAssassinHtml::start_tag(std::string_view name, bool /*closes_itself*/) {
  end_tag(name);
  return name == "script" || name == "style";
}

void SpamAssassinHtml::end_tag(std::string_view name) {
  const std::string_view gap = gap_at(name);
  if (std::exchange(is_in_text_, false)) is_after_gap_ = false;
  if (gap.empty()) return;
  text_(gap);
  has_space_ = false;
  is_after_gap_ = true;
}

}  // namespace riddle
