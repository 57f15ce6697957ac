#include "mail/mailbox/mbox.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "mail/mailbox/flags.h"
#include "mail/own_tags.h"
#include "tests/fuzz/fuzz.h"

namespace riddle {

void fuzz(std::string_view input) {
  const std::string mbox =
      (input.size() % 2 == 0 ? "From a@b Thu Jan  1 00:00:00 2026\n" : "From a@b\n") +
      std::string(input);
  Descriptor file(::memfd_create("mbox", MFD_CLOEXEC));
  write_all(file.get(), mbox, "mbox");
  ::lseek(file.get(), 0, SEEK_SET);

  Input reader(std::move(file), "mbox");
  MboxReader mbox_reader(reader);
  std::size_t messages = 0;
  std::size_t bytes = 0;
  while (const std::optional<std::string> message = mbox_reader.next()) {
    flags_in_mbox(*message);
    require(without_own_tags(*message, {.own_tags = {{"spam", {{"[a {points}]"}, {"b"}}}}})
                    .value_or("")
                    .size() <= message->size(),
            "tags only go");
    bytes += message->size();
    require(++messages <= mbox.size() / 5, "each message uses up a From line");
  }
  require(messages > 0 && bytes <= input.size(), "messages are parts of the file");
  require(reader.peek(1).empty(), "the whole file is read");
}

}  // namespace riddle
