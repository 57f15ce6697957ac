// The mbox format in its dialects: mboxo, mboxrd, mboxcl and mboxcl2.
#pragma once

#include <optional>
#include <string>

#include "mail/mailbox/input.h"

namespace riddle {

/// Takes the next message from `input`, which stands at a `From ` line or at its end.
///
/// A later `From ` line starts a message only if it has the form that mail programs write and a
/// header follows it. A Content-Length that leads to such a line is believed. One `>` is removed
/// from each quoted `From ` line.
std::optional<std::string> take_mbox_message(Input& input);

}  // namespace riddle
