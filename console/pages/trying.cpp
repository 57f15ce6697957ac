#include <algorithm>

#include "base/net/network.h"
#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/site/compile_limits.h"
#include "console/views/mail_text.h"
#include "console/views/reason_chart.h"
#include "console/views/wording.h"
#include "mail/fields/address.h"
#include "mail/mailbox/input.h"
#include "mail/mailbox/mailbox_reader.h"
#include "mail/mime/header_reader.h"
#include "mail/text/line_ends.h"
#include "store/marks/marks.h"

namespace riddle::web {
namespace {

constexpr std::size_t kMaxBytesShownAgain = 256 << 10;

// As the commands read a file: it may have an mbox's first line, or any line ends.
std::string one_message_in(std::string_view content) {
  const std::size_t start = content.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) fail("paste a message, or choose a file");
  // Mailboxes may be compressed, and one of those could be of any size.
  if (!looks_like_mail(content.substr(start)))
    fail(
        "this is not mail; it must start with its headers, as under “Show original” or “View "
        "source”");
  const Mailbox upload{"the message",
                       {{"the message", false,
                         std::make_shared<Descriptor>(memory_file(content.substr(start))), true}}};
  std::string message;
  read_mailboxes({&upload, 1}, 1, [&](const StoredMessage& stored) -> Delivery {
    if (!message.empty()) fail("this is a mailbox of several messages; give one");
    message = LineEnds().feed(stored.bytes);
    return nullptr;
  });
  return message;
}

Envelope envelope_in(const Form& form, std::string_view message) {
  Envelope envelope = envelope_in_headers(message);
  if (const std::string_view to = trim(form["to"]); !to.empty())
    envelope.recipients = {std::string(to)};
  // Policies and sender lists go by the recipient.
  for_each_header(message, [&](std::string_view name, std::string_view value) {
    if (name != "to" || !envelope.recipients.empty()) return;
    if (const std::vector<Address> to = parse_addresses(value); !to.empty())
      envelope.recipients = {to.front().address};
  });
  if (const std::string_view from = trim(form["from"]); !from.empty()) envelope.mail_from = from;
  if (const std::string_view ip = trim(form["client"]); !ip.empty()) {
    if (!is_ip_address(ip)) fail("{} is not an IP address", in_quotes(ip));
    envelope.client_ip = ip;
  }
  return envelope;
}

View judge_tried(const Visit& visit, const SiteJudge& site, std::string_view message) {
  const GivenVerdict verdict =
      verdict_today(site, visit.settings, message, envelope_in(visit.form, message));
  return {{"verdict", reason_chart(verdict, visit.settings)},
          {"outcome", action_badge(verdict.action)},
          {"policy", verdict.policy},
          {"recipient", verdict.recipients.empty() ? "" : bare_address(verdict.recipients.front())},
          {"mail", mail_text(message, visit.settings.parser, verdict.rules)}};
}

View try_form(const Visit& visit) {
  View view = {{"can_mark", takes_marks(visit.settings)}, {"megabytes", kMaxMessageMegabytes}};
  for (const char* name : {"text", "to", "from", "client"})
    view["typed"][name] =
        verbatim(visit.form[name].size() < kMaxBytesShownAgain ? visit.form[name] : "");
  return view;
}

}  // namespace

Response try_page(Visit& visit) { return visit.page("try", "Try a message", try_form(visit)); }

Response try_message(Visit& visit) {
  View view = try_form(visit);
  const std::string& label = visit.form["label"];
  try {
    visit.snapshot->require_sound();
    std::optional<SiteJudge> site;
    within_compile_limits([&] { site.emplace(visit.settings, visit.snapshot->sets_in_use()); });
    Changer changer = visit.changer();
    const std::scoped_lock lock(visit.site.large_work);
    const std::string message =
        one_message_in(visit.form[visit.form["file"].empty() ? "text" : "file"]);
    view["result"] = judge_tried(visit, *site, message);
    // A browser does not fill in a file again, and the next click may be to mark it.
    if (message.size() < kMaxBytesShownAgain && utf8_prefix(message) == message.size())
      view["typed"]["text"] = verbatim(message);
    if (label == kHam || label == kSpam) {
      const std::string summary = "Marked a pasted or uploaded message as " + label;
      visit.tell(summary + ". That holds from the end of the next retraining.",
                 changer.note("mark", summary, {changer.mark(label, "", message)}));
    }
  } catch (const Error& error) {
    view["refusal"] = as_sentence(error.what());
  }
  return visit.page("try", "Try a message", view, view.contains("refusal") ? 422 : 200);
}

}  // namespace riddle::web
