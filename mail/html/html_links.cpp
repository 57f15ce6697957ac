#include "mail/html/html_links.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/text/url.h"

namespace riddle {
namespace {

// Each relative link repeats the base.
constexpr std::size_t kMaxBaseBytes = 256;
constexpr std::string_view kCondition = "[if";

constexpr std::string_view kPageExtensions =
    " htm html shtml php phtml asp aspx jsp cfm cgi do pdf txt xml css js ico gif jpg jpeg png doc "
    "docx xls xlsx exe ";

// Browsers drop these from a link. `room` holds the result if it is not `url` itself.
std::string_view without_line_breaks(std::string_view url, std::string& room) {
  static constexpr ByteSet kKept([](char c) { return !is_one_of(c, "\t\n\r"); });
  while (!url.empty() && is_ascii(url.front()) && url.front() <= ' ') url.remove_prefix(1);
  if (kKept.span(url) == url.size()) return url;
  room = url;
  std::erase_if(room, [](char c) { return !kKept.has(c); });
  return room;
}

// With no page to be relative to, a client takes `shop.example/x` for a host, but not `x.html`.
bool starts_with_host(std::string_view target) {
  const std::string_view first = target.substr(0, target.find_first_of("/\\?#:"));
  if (!could_be_domain(first)) return false;
  return !contains(kPageExtensions, " " + lower(first.substr(first.rfind('.') + 1)) + " ") ||
         target.substr(first.size()).starts_with('/');
}

// `5; url='https://a.example/'`
std::string_view target_of_refresh(std::string_view content) {
  const std::size_t mark = content.find_first_not_of("0123456789. \t\n");
  if (mark == 0 || mark == std::string_view::npos) return {};
  content = trim(content.substr(mark + (is_one_of(content[mark], ";,") ? 1 : 0)));
  const bool is_named = equals_ignoring_case(content.substr(0, 3), "url");
  if (is_named) content = trim(content.substr(content.find('=') + 1));
  if (content.starts_with('\'') || content.starts_with('"')) {
    return content.substr(1, content.find(content.front(), 1) - 1);
  }
  return is_named || scheme_length(content) > 0 ? content : "";
}

}  // namespace

void HtmlLinks::attribute(std::string_view tag, std::string_view name, std::string_view value) {
  if (name == "href" || name == "action" || name == "formaction" || name == "xlink:href") {
    link(value, tag != "link");
    if (tag == "base" && base_.empty() && !is_relative(value) && !host_of(value).empty()) {
      std::string room;
      base_ = without_line_breaks(trim(value), room);
      if (base_.size() > kMaxBaseBytes) base_ = "//" + host_of(base_);
      if (base_.size() > kMaxBaseBytes) base_.clear();
    }
  } else if (name == "src" || name == "background" || name == "poster" || name == "data") {
    link(value, false);
  } else if (name == "content" && tag == "meta") {
    link(target_of_refresh(value), true);
  }
}

void HtmlLinks::link(std::string_view target, bool is_opened) {
  std::string room;
  target = without_line_breaks(trim(target), room);
  if (target.empty() || target.starts_with('#')) return;
  if (!is_relative(target)) {
    found_(target);
    return;
  }
  if (!base_.empty()) found_(resolve(target, base_));
  const bool names_host = equals_ignoring_case(target.substr(0, 4), "www.");
  if (names_host || (is_opened && base_.empty() && starts_with_host(target))) found_(target);
}

void HtmlLinks::take_comment(std::string_view piece, bool last) {
  if (comment_start_.size() < kCondition.size()) {
    comment_start_ += piece.substr(0, kCondition.size() - comment_start_.size());
    if (equals_ignoring_case(comment_start_, kCondition)) {
      in_comment_.emplace(static_cast<HtmlListener&>(*this));
    }
  }
  if (in_comment_) in_comment_->feed(piece);
  if (!last) return;
  in_comment_.reset();
  comment_start_.clear();
}

}  // namespace riddle
