# Marks what a user moves into Junk as spam, and what is moved out of it as ham. Moving it to the
# trash says nothing. Add any other names that the site's folders have.
require ["copy", "environment", "imapsieve", "special-use", "variables", "vnd.dovecot.imapsieve",
         "vnd.dovecot.pipe"];

if environment :matches "vnd.dovecot.mailbox-to" "*" { set "to" "${1}"; }
if environment :matches "vnd.dovecot.mailbox-from" "*" { set "from" "${1}"; }

if anyof (specialuse_exists "${to}" "\\Junk",
          string :matches "${to}" ["Junk", "INBOX?Junk", "Spam", "INBOX?Spam"]) {
  pipe :copy "riddle-mark" ["spam"];
} elsif anyof (specialuse_exists "${to}" "\\Trash",
               string :matches "${to}" ["Trash*", "INBOX?Trash*", "Deleted*", "INBOX?Deleted*",
                                        "Junk*", "INBOX?Junk*", "Spam*", "INBOX?Spam*"]) {
  stop;
} elsif anyof (specialuse_exists "${from}" "\\Junk",
               string :matches "${from}" ["Junk", "INBOX?Junk", "Spam", "INBOX?Spam"]) {
  pipe :copy "riddle-mark" ["ham"];
}
