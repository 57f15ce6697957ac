#include "daemon/decide/actions.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "base/strings.h"
#include "daemon/decide/tagging.h"
#include "mail/fields/envelope.h"

namespace riddle {
namespace {

std::string comparable_address(std::string_view path) { return lower(bare_address(path)); }

std::string_view local_part_of(std::string_view path) { return path.substr(0, path.rfind('@')); }

// Who gets the message, as changes to its envelope.
class NewEnvelope {
 public:
  void keep(std::span<const std::string> paths) {
    kept_.insert(kept_.end(), paths.begin(), paths.end());
  }
  void take_off(std::span<const std::string> paths) {
    leaving_.insert(leaving_.end(), paths.begin(), paths.end());
  }
  void add(std::string_view target) { targets_.emplace(lower(target), target); }

  void write(std::vector<Edit>& edits) {
    if (leaving_.empty()) return;
    // A target that is a recipient already is left alone: MTAs differ on adding what was removed.
    const auto is_target = [this](std::string_view path) {
      return targets_.contains(comparable_address(path));
    };
    std::ranges::copy_if(leaving_, std::back_inserter(kept_), is_target);
    std::erase_if(leaving_, is_target);
    std::set<std::string> names_kept;
    for (const std::string_view path : kept_) {
      targets_.erase(comparable_address(path));
      names_kept.insert(lower(local_part_of(path)));
    }
    for (const auto& [key, target] : targets_) {
      edits.push_back({Edit::Kind::add_recipient, "", fmt::format("<{}>", target)});
    }
    for (const std::string_view path : leaving_) {
      edits.push_back({Edit::Kind::remove_recipient, "", std::string(path)});
      // Postfix shows `sendmail root` as root@myorigin, without brackets, but removes it only as it
      // was typed. That must not hit a namesake who stays.
      const std::string_view name = local_part_of(path);
      if (!path.starts_with('<') && name != path && !names_kept.contains(lower(name))) {
        edits.push_back({Edit::Kind::remove_recipient, "", std::string(name)});
      }
    }
  }

 private:
  std::vector<std::string_view> kept_;
  std::vector<std::string_view> leaving_;
  /// By their lower case.
  std::map<std::string, std::string_view> targets_;
};

std::string reason_to_hold(std::span<const Judgement> judgements, const Judgement& leading) {
  const auto asked = std::ranges::find_if(judgements, [](const Judgement& one) {
    return one.disposition.action == Action::quarantine;
  });
  const Judgement& cause = asked == judgements.end() ? leading : *asked;
  return cause.verdict ? verdict_header(*cause.verdict) : "not filtered";
}

}  // namespace

void carry_out(std::span<const Judgement> judgements, const Settlement& settlement,
               std::vector<Edit>& edits) {
  NewEnvelope envelope;
  for (std::size_t i = 0; i < judgements.size(); ++i) {
    // With no default, so that the compiler names an action that has no case.
    switch (settlement.actions[i]) {
      case Action::redirect:
        envelope.add(judgements[i].disposition.redirect_to());
        [[fallthrough]];
      case Action::reject:
      case Action::discard:
      case Action::hold:
        envelope.take_off(judgements[i].recipients);
        break;
      case Action::accept:
      case Action::tag:
      case Action::quarantine:
      case Action::tempfail:
        envelope.keep(judgements[i].recipients);
    }
  }
  envelope.write(edits);
  if (settlement.action == Action::quarantine) {
    edits.push_back({Edit::Kind::quarantine, "", reason_to_hold(judgements, *settlement.leading)});
  }
}

}  // namespace riddle
