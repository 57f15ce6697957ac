# Files what riddle calls spam into Junk, also where all folders lie under INBOX.
require ["fileinto", "mailbox"];
if header :matches "X-Riddle" "spam;*" {
  if mailboxexists "Junk" {
    fileinto "Junk";
  } elsif mailboxexists "INBOX.Junk" {
    fileinto "INBOX.Junk";
  } elsif mailboxexists "INBOX/Junk" {
    fileinto "INBOX/Junk";
  } else {
    fileinto :create "Junk";
  }
  stop;
}
