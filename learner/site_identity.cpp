#include "learner/site_identity.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/address.h"
#include "mail/charset.h"
#include "mail/domain.h"
#include "mail/words.h"

namespace riddle {
namespace {

constexpr std::size_t kMinMessages = 3;
constexpr std::size_t kOneMessageIn = 50;

// The word after `keyword` in a Received header.
std::string word_after(std::string_view received, std::string_view keyword) {
  for (std::size_t at = received.find(keyword); at != std::string_view::npos;
       at = received.find(keyword, at + 1)) {
    if (at > 0 && !is_blank(received[at - 1])) continue;
    std::string_view rest = trim(received.substr(at + keyword.size()));
    if (rest.starts_with('<')) rest.remove_prefix(1);
    return lower(rest.substr(0, rest.find_first_of(" \t>;(")));
  }
  return {};
}

std::string first_address(std::string_view value) {
  const std::vector<Address> addresses = parse_addresses(value.substr(0, 1000));
  return addresses.empty() ? "" : lower(addresses.front().address);
}

bool is_public_name(std::string_view domain) {
  return contains(domain, ".") && is_alpha(domain.back());
}

}  // namespace

void SiteClues::note(std::string_view name, std::string_view value) {
  // Headers are added at the top, so the first of each kind is the site's own.
  if (name == "received") {
    if (!is_public_name(domain_of(recipient_))) {
      recipient_ = word_after(value, "for ");
      recipient_is_from_earlier_hop_ = is_public_name(host_);
    }
    if (!is_public_name(host_)) host_ = word_after(value, "by ");
  } else if (name == "delivered-to" || name == "x-original-to" || name == "envelope-to") {
    if (delivered_to_.empty()) delivered_to_.push_back(first_address(value));
  } else if (name == "to") {
    addressee_ = first_address(value);
  } else if (name.starts_with("list-") || name == "precedence" || name == "mailing-list") {
    through_list_ = true;
  }
}

std::vector<std::string> SiteClues::take() {
  // Before it reached the site, list mail was addressed to the list.
  if (through_list_) addressee_.clear();
  if (through_list_ && recipient_is_from_earlier_hop_) recipient_.clear();
  std::vector<std::string> clues = std::move(delivered_to_);
  clues.insert(clues.end(), {"@" + host_, recipient_, addressee_});
  std::erase_if(clues, [](const std::string& clue) { return !is_public_name(domain_of(clue)); });
  for (std::string& clue : clues) clue = valid_utf8(clue);
  return clues;
}

void SiteIdentity::add(std::span<const std::string> clues_of_message) {
  ++messages_;
  std::set<std::string> domains;
  for (const std::string& clue : std::set(clues_of_message.begin(), clues_of_message.end())) {
    ++by_address_[clue];
    domains.insert(registered_domain(spellings_of(domain_of(clue)).ascii));
  }
  for (const std::string& domain : domains) ++by_domain_[domain];
}

void SiteIdentity::conclude(std::span<const std::string> known_domains) {
  const std::size_t enough = std::max(kMinMessages, messages_ / kOneMessageIn);
  for (const std::string& domain : known_domains) add_domain(spellings_of(domain).ascii);
  for (const auto& [domain, count] : by_domain_) {
    if (count >= enough) add_domain(domain);
  }
  for (const auto& [address, count] : by_address_) {
    if (count < enough / 2 || !owns_domain(domain_of(address))) continue;
    for (std::string& word : words_of(address.substr(0, address.rfind('@'))))
      words_.insert(std::move(word));
  }
}

void SiteIdentity::add_domain(const std::string& domain) {
  domains_.insert(domain);
  for (std::string& word : words_of(domain.substr(0, domain.find('.'))))
    words_.insert(std::move(word));
}

bool SiteIdentity::owns_domain(std::string_view domain) const {
  const std::string ascii = spellings_of(domain).ascii;
  return domains_.contains(ascii) || domains_.contains(registered_domain(ascii));
}

}  // namespace riddle
