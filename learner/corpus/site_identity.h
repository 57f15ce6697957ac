// The site's own domains and users. Mail "addressed to us" is no evidence of anything, but in a
// mailbox full of list mail it looks like spam.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/network.h"

namespace riddle {

struct DeliveryPath {
  /// Where a message was delivered: addresses, and `@host` for a host.
  std::vector<std::string> destinations;
  /// The name, and the address if it is known, of each host that passed it on.
  std::vector<std::pair<std::string, std::string>> relays;
};

/// Reads the delivery path from one message's headers.
class DeliveryPathReader {
 public:
  void note(std::string_view name, std::string_view value);
  DeliveryPath take();

 private:
  std::string host_;
  std::string recipient_;
  std::vector<std::string> delivered_to_;
  std::string addressee_;
  std::vector<std::pair<std::string, std::string>> relays_;
  bool recipient_is_from_earlier_hop_ = false;
  bool through_list_ = false;
};

class SiteIdentity {
 public:
  void add(const DeliveryPath& message);

  /// Takes for the site's own what a fair share of the messages point to, and `known_domains`.
  void conclude(std::span<const std::string> known_domains);

  /// Registered domains, sorted.
  const std::set<std::string>& domains() const { return domains_; }
  bool owns_domain(std::string_view domain) const;
  bool has_relay_in(const Network& block) const;
  /// Whether a folded word is one of the site's domain names or user names.
  bool owns_word(const std::string& word) const { return words_.contains(word); }
  bool names_own_host(const std::string& word) const { return host_words_.contains(word); }

 private:
  void add_domain(const std::string& domain);

  std::size_t messages_ = 0;
  std::map<std::string, std::size_t> by_domain_;
  std::map<std::string, std::size_t> by_address_;
  std::map<std::pair<std::string, std::string>, std::size_t> by_relay_;
  std::vector<Network> relays_;
  std::set<std::string> domains_;
  std::set<std::string> words_;
  std::set<std::string> host_words_;
};

}  // namespace riddle
