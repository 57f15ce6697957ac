#include "learner/corpus/site_identity.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/fields/address.h"
#include "mail/fields/domain.h"
#include "mail/fields/received.h"
#include "mail/text/charset.h"
#include "mail/text/words.h"

namespace riddle {
namespace {

constexpr std::size_t kMinMessages = 3;
constexpr std::size_t kOneMessageIn = 50;

std::string first_address(std::string_view value) {
  const std::vector<Address> addresses = parse_addresses(value.substr(0, 1000));
  return addresses.empty() ? "" : lower(addresses.front().address);
}

}  // namespace

void DeliveryPathReader::note(std::string_view name, std::string_view value) {
  // Headers are added at the top, so the first of each kind is the site's own.
  if (name == "received") {
    Hop hop = parse_received(value);
    if (!is_host_name(domain_of(recipient_))) {
      recipient_ = std::move(hop.recipient);
      recipient_is_from_earlier_hop_ = is_host_name(host_);
    }
    if (!is_host_name(host_)) host_ = hop.by;
    if (is_host_name(hop.by)) relays_.emplace_back(std::move(hop.by), "");
    for (std::string& sender : hop.from_names) {
      if (!hop.from_address.empty()) relays_.emplace_back(std::move(sender), hop.from_address);
    }
  } else if (name == "delivered-to" || name == "x-original-to" || name == "envelope-to") {
    if (delivered_to_.empty()) delivered_to_.push_back(first_address(value));
  } else if (name == "to") {
    addressee_ = first_address(value);
  } else if (name.starts_with("list-") || name == "precedence" || name == "mailing-list") {
    through_list_ = true;
  }
}

DeliveryPath DeliveryPathReader::take() {
  // Before it reached the site, list mail was addressed to the list.
  if (through_list_) addressee_.clear();
  if (through_list_ && recipient_is_from_earlier_hop_) recipient_.clear();
  std::vector<std::string> destinations = std::move(delivered_to_);
  destinations.insert(destinations.end(), {"@" + host_, recipient_, addressee_});
  std::erase_if(destinations, [](const std::string& destination) {
    return !is_host_name(domain_of(destination));
  });
  for (std::string& destination : destinations) destination = valid_utf8(destination);
  return {std::move(destinations), std::move(relays_)};
}

void SiteIdentity::add(const DeliveryPath& message) {
  ++messages_;
  std::set<std::string> domains;
  for (const std::string& destination :
       std::set(message.destinations.begin(), message.destinations.end())) {
    ++by_address_[destination];
    domains.insert(registered_domain(spellings_of(domain_of(destination)).ascii));
  }
  for (const std::string& domain : domains) ++by_domain_[domain];
  for (const auto& relay : message.relays) ++by_relay_[relay];
}

void SiteIdentity::conclude(std::span<const std::string> known_domains) {
  const std::size_t enough = std::max(kMinMessages, messages_ / kOneMessageIn);
  for (const std::string& domain : known_domains) add_domain(spellings_of(domain).ascii);
  for (const auto& [domain, count] : by_domain_) {
    if (count >= enough) add_domain(domain);
  }
  for (const auto& [relay, count] : by_relay_) {
    // Spammers borrow the site's name for their HELO, but not often from one address.
    if (count < enough / 2 || !owns_domain(relay.first)) continue;
    for (std::string& label : words_of(relay.first)) host_words_.insert(std::move(label));
    if (const auto address = parse_network(relay.second)) relays_.push_back(*address);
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

bool SiteIdentity::has_relay_in(const Network& block) const {
  return std::ranges::any_of(relays_, [&](const Network& relay) { return block.includes(relay); });
}

bool SiteIdentity::owns_domain(std::string_view domain) const {
  const std::string ascii = spellings_of(domain).ascii;
  return domains_.contains(ascii) || domains_.contains(registered_domain(ascii));
}

}  // namespace riddle
