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

namespace riddle {

/// Picks out of one message's headers where it was delivered: addresses, and `@host` for a host.
class SiteClues {
 public:
  void note(std::string_view name, std::string_view value);
  std::vector<std::string> take();

 private:
  std::string host_;
  std::string recipient_;
  std::vector<std::string> delivered_to_;
  std::string addressee_;
  bool recipient_is_from_earlier_hop_ = false;
  bool through_list_ = false;
};

class SiteIdentity {
 public:
  void add(std::span<const std::string> clues_of_message);

  /// Takes for the site's own what a fair share of the messages point to, and `known_domains`.
  void conclude(std::span<const std::string> known_domains);

  /// Registered domains, sorted.
  const std::set<std::string>& domains() const { return domains_; }
  bool owns_domain(std::string_view domain) const;
  /// Whether a folded word is one of the site's domain names or user names.
  bool owns_word(const std::string& word) const { return words_.contains(word); }

 private:
  void add_domain(const std::string& domain);

  std::size_t messages_ = 0;
  std::map<std::string, std::size_t> by_domain_;
  std::map<std::string, std::size_t> by_address_;
  std::set<std::string> domains_;
  std::set<std::string> words_;
};

}  // namespace riddle
