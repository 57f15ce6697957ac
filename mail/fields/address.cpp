#include "mail/fields/address.h"

#include <algorithm>
#include <utility>

#include "base/strings.h"
#include "mail/mime/header_syntax.h"

namespace riddle {
namespace {

constexpr ByteSet kInWord([](char c) { return !is_one_of(c, " \t\"(<[,;:"); });

// Removes the `<…>` that `text` starts with, and returns the address in it.
std::string take_angle_address(std::string_view& text) {
  text.remove_prefix(1);
  std::string address = take_until(text, ">");
  if (!text.empty()) text.remove_prefix(1);
  std::erase_if(address, [](char c) { return is_space(c); });
  address.erase(0, address.find_first_not_of('<'));
  const bool has_route = address.starts_with('@');
  if (has_route) address.erase(0, address.find(':') + 1);
  return address;
}

// Removes a word; an encoded word or a domain literal is one even if it has specials in it.
std::string_view take_word(std::string_view& text) {
  constexpr std::size_t kMaxLookahead = 256;
  const std::string_view ahead = text.substr(0, kMaxLookahead);
  std::size_t close = std::string_view::npos;
  if (text.starts_with("=?")) {
    const std::size_t mark = ahead.find('?', 2);
    if (mark != std::string_view::npos) close = ahead.find("?=", mark + 3);
  } else if (text.starts_with('[')) {
    close = ahead.substr(0, ahead.find('<')).find(']');
  }
  const std::size_t from = close == std::string_view::npos ? 1 : close;
  const std::string_view word = text.substr(0, from + kInWord.span(text.substr(from)));
  text.remove_prefix(word.size());
  return word;
}

// Gathers the pieces of one mailbox.
struct Pieces {
  std::string phrase;
  std::string comment;
  std::string angle;
  bool has_angle = false;
  /// Where the last `@` outside quotes is in `phrase`.
  std::size_t at_sign = std::string::npos;

  void add_word(std::string_view word) {
    if (!word.starts_with("=?") || !word.ends_with("?=")) {
      if (contains(word, "@")) at_sign = phrase.size() + word.rfind('@');
    }
    phrase += word;
  }

  void add_space() {
    if (!phrase.empty() && phrase.back() != ' ') phrase += ' ';
  }

  Address assemble() const {
    const std::string_view words = trim(phrase);
    if (has_angle) return {std::string(words.empty() ? trim(comment) : words), angle};
    if (at_sign == std::string::npos) return {std::string(words), ""};
    // `Jo Doe jo@example.org` has no brackets, and `jo @ example.org` has old-style spaces.
    const std::string_view all = phrase;
    const std::string_view before = trim(all.substr(0, at_sign));
    const std::string_view after = trim(all.substr(at_sign + 1));
    const std::size_t local = before.rfind(' ') + 1;
    const std::string_view name = local > 0 ? before.substr(0, local) : comment;
    return {std::string(trim(name)), std::string(before.substr(local)) + "@" +
                                         std::string(after.substr(0, after.find(' ')))};
  }
};

// In `Sam <3 <sam@example.org>` the first is part of the name.
bool opens_address(std::string_view text) {
  const std::size_t next = text.find_first_of("<>@\"", 1);
  return next == std::string_view::npos || next == 1 || text[next] != '<';
}

// False, with nothing taken, for a quote that is never closed: it must not swallow the address.
bool take_quoted_name(std::string_view& text, Pieces& pieces) {
  std::string_view rest = text;
  const std::string quoted = take_enclosed(rest);
  if (rest.empty() && (text.size() == 1 || !text.ends_with('"'))) return false;
  pieces.phrase += quoted;
  text = rest;
  return true;
}

// The same for a bracket, as in `Sad Sam :( <sam@example.org>`.
bool take_comment(std::string_view& text, Pieces& pieces) {
  std::string_view rest = text;
  std::string comment = take_enclosed(rest);
  if (rest.empty() && !text.ends_with(')') && contains(comment, "@")) return false;
  pieces.comment = std::move(comment);
  text = rest;
  return true;
}

std::vector<Address> parse_mailboxes(std::string_view value, bool comments_close) {
  std::vector<Address> addresses;
  Pieces pieces;
  const auto end_mailbox = [&] {
    Address mailbox = std::exchange(pieces, {}).assemble();
    if (mailbox.address.ends_with('.')) mailbox.address.pop_back();
    if (mailbox != Address{}) addresses.push_back(std::move(mailbox));
  };
  bool quotes_close = true;
  while (!value.empty()) {
    const char c = value.front();
    if (c == '"') {
      quotes_close = quotes_close && take_quoted_name(value, pieces);
      if (!quotes_close) value.remove_prefix(1);
    } else if (c == '(' && comments_close) {
      comments_close = take_comment(value, pieces);
    } else if (c == '<' && opens_address(value)) {
      if (pieces.has_angle) end_mailbox();
      pieces.angle = take_angle_address(value);
      pieces.has_angle = true;
    } else if (is_one_of(c, " \t,;:")) {
      value.remove_prefix(1);
      if (is_blank(c)) pieces.add_space();
      // What came before a colon is a name with no address: that of a group.
      if (!is_blank(c)) end_mailbox();
    } else {
      pieces.add_word(take_word(value));
    }
  }
  end_mailbox();
  return addresses;
}

}  // namespace

std::vector<Address> parse_addresses(std::string_view value) {
  std::vector<Address> addresses = parse_mailboxes(value, true);
  const auto has_address = [](const Address& mailbox) { return contains(mailbox.address, "@"); };
  // Two stray brackets can enclose the only address.
  if (contains(value, "(") && std::ranges::none_of(addresses, has_address)) {
    std::vector<Address> retried = parse_mailboxes(value, false);
    if (contains(value, "<") && std::ranges::any_of(retried, has_address)) return retried;
  }
  return addresses;
}

std::string_view domain_of(std::string_view address) {
  const std::size_t at_sign = address.rfind('@');
  return at_sign == std::string_view::npos ? "" : address.substr(at_sign + 1);
}

}  // namespace riddle
