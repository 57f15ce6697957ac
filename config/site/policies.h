// Which policy, and which sender lists, a recipient's mail is judged by.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "mail/fields/envelope.h"
#include "rules/match/scan.h"
#include "rules/sender_lists.h"

namespace riddle {

/// With the site's settings filled in where it has none of its own.
struct Policy {
  /// Its place in `policies_of`, and so among a site's orders of files.
  std::size_t place = 0;
  /// Empty if the settings have no policies.
  std::string name;
  std::vector<std::string> rules;
  Thresholds thresholds;
  LabelActions actions;
  std::optional<Action> on_block;
  bool allow_only_verified = false;
};

/// Whether there is a point rule, or a threshold other than the default.
inline bool uses_points(const Policy& policy, const Matcher& matcher) {
  return matcher.has_point_rules() || policy.thresholds != Thresholds{};
}

/// The site's own settings, and then each policy.
std::vector<Policy> policies_of(const Settings& settings);

/// The policies' conditions as a list of rules, each with its policy's name for an id.
RuleSet policies_as_rules(const Settings& settings);

/// The console's lists count as another owner's, who comes right after the one that they are for.
inline std::string as_owner_in_console(const std::string& owner) { return "console " + owner; }

/// `alice@` for `alice+shop@`, if `+` is among the delimiters.
std::string without_extension(const std::string& address, std::string_view delimiters);

struct PolicyChoice {
  const Policy& policy;
  /// Earlier ones that might have held if a regex had not reached a limit.
  std::vector<std::string_view> past_regex_limit;
};

/// Immutable, and safe to share between threads.
class Policies {
 public:
  /// Throws Error, as a Matcher does.
  explicit Policies(const Settings& settings);

  std::span<const Policy> all() const { return all_; }
  const Policy& of_site() const { return all_.front(); }
  bool has_only_the_sites() const { return all_.size() == 1; }
  const Matcher& conditions() const { return conditions_; }

  /// The first that holds, or the site's. The envelope's recipients do not count, and an empty
  /// `path` is not known. `macros` are the recipient's own.
  PolicyChoice of(const Envelope& envelope, std::string_view path,
                  const Envelope& macros = {}) const;

  /// Those before it of which the envelope says too little.
  std::vector<std::string> undecided_before(const Policy& policy, const Envelope& envelope,
                                            std::string_view path) const;

  /// Whose sender lists count for a recipient, in order. A policy without rules is not filtered, so
  /// only the user's own do.
  std::vector<std::string> owners_for(std::string_view path, const Policy& policy) const;
  RecipientLists lists_of(std::string_view path, const Policy& policy,
                          const SenderLists& lists) const;

 private:
  void test_envelope(const Envelope& envelope, std::string_view path, Scan& scan) const;

  std::vector<Policy> all_;
  Matcher conditions_;
  std::string delimiters_;
  bool has_console_;
};

/// `3 policies and 20 sender lists`; empty if there are none of either.
std::string describe_policies(const Settings& settings, std::size_t sender_lists);

/// Whether the client can be trusted to send again for a recipient that got a 452.
bool may_split_recipients(const Settings& settings, const Envelope& envelope);

}  // namespace riddle
