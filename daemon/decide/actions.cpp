#include "daemon/decide/actions.h"

#include <algorithm>

#include "base/strings.h"
#include "daemon/decide/tagging.h"

namespace riddle {
namespace {

void quarantine(const JudgedMessage& message, std::vector<Edit>& edits) {
  const std::string reason =
      message.verdict != nullptr ? verdict_header(*message.verdict) : message.trouble->text;
  edits.push_back({Edit::Kind::quarantine, "", reason});
}

// A target that is a recipient already is left alone: MTAs differ on adding what was removed.
void redirect(const Envelope& envelope, std::string_view target, std::vector<Edit>& edits) {
  const auto is_target = [&](const std::string& path) {
    return equals_ignoring_case(bare_address(path), target);
  };
  if (std::ranges::none_of(envelope.recipients, is_target)) {
    edits.push_back({Edit::Kind::add_recipient, "", fmt::format("<{}>", target)});
  }
  for (const std::string& path : envelope.recipients) {
    if (!is_target(path)) edits.push_back({Edit::Kind::remove_recipient, "", path});
  }
}

}  // namespace

void carry_out(const Disposition& disposition, const JudgedMessage& message,
               std::vector<Edit>& edits) {
  // With no default, so that the compiler names an action that has no case.
  switch (disposition.action) {
    case Action::quarantine:
      quarantine(message, edits);
      break;
    case Action::redirect:
      redirect(message.envelope, disposition.setting->redirect_to, edits);
      break;
    case Action::accept:
    case Action::tag:
    case Action::tempfail:
    case Action::reject:
    case Action::discard:
      break;
  }
}

}  // namespace riddle
