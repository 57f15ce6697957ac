// The allow and block lists of users and domains, and what they say of a message's sender.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "rules/senders.h"

namespace riddle {

/// One file. It keeps only the hashes of plain entries, since a site may have a million of them.
class SenderList {
 public:
  struct Entry {
    /// In comparable form: an address, one with wildcards, or a domain.
    std::string name;
    std::uint32_t line = 0;
  };

  SenderList(std::string its_path, bool is_allow_list, std::vector<Entry> entries);

  /// The narrowest entry that holds the address. A domain holds its subdomains.
  std::optional<Entry> find(std::string_view address) const;

  std::string path;
  bool allows;

 private:
  std::optional<Entry> find_plain(std::string_view name) const;

  /// With their lines, sorted.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> hashes_;
  std::vector<Entry> wildcards_;
};

struct ListedSender {
  const SenderList* list;
  SenderList::Entry entry;
};

/// `lists/example.org.block:3`
std::string place_of(const ListedSender& listed);

/// The lists of one user, or of one domain.
using OwnedLists = std::vector<SenderList>;
/// Those that count for one recipient.
struct RecipientLists {
  /// The user's before the domain's.
  std::vector<const OwnedLists*> owners;
  bool allow_only_verified = false;

  auto operator<=>(const RecipientLists&) const = default;
};

/// What a recipient's lists say of a message.
struct Listing {
  /// Unset while the headers, or answers from DNS, could still change it.
  bool is_known = true;
  std::optional<ListedSender> found;
};

/// The first owner with an entry for the sender decides. Of an owner's entries the narrowest wins,
/// and then the block list's.
Listing look_up(const RecipientLists& lists, const Senders& senders, bool has_all_headers);

class SenderLists {
 public:
  /// `owner` is an address or a domain, in comparable form.
  void add(const std::string& owner, SenderList list);
  /// Null if there are none.
  const OwnedLists* of(std::string_view owner) const { return by_owner_.find(owner); }
  /// How many files there are.
  std::size_t size() const { return size_; }

 private:
  StringTable<OwnedLists> by_owner_;
  std::size_t size_ = 0;
};

}  // namespace riddle
