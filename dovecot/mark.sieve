# Marks what a user moves into Junk as spam, and what is moved out of it as ham. Moving it to the
# trash says nothing. Folders are known by their special use, or by these names; add the site's own.
require ["copy", "environment", "imapsieve", "special-use", "variables", "vnd.dovecot.imapsieve",
         "vnd.dovecot.pipe"];

if environment :matches "vnd.dovecot.mailbox-to" "*" { set "to" "${1}"; set "to_name" "${1}"; }
if environment :matches "vnd.dovecot.mailbox-from" "*" { set "from" "${1}"; set "from_name" "${1}"; }
if string :matches "${to}" ["INBOX.*", "INBOX/*"] { set "to_name" "${1}"; }
if string :matches "${from}" ["INBOX.*", "INBOX/*"] { set "from_name" "${1}"; }

if anyof (specialuse_exists "${to}" "\\Junk",
          string :is "${to_name}" ["Junk", "Junk E-mail", "Junk Email", "Spam"]) {
  pipe :copy "riddle-mark" ["spam"];
} elsif anyof (specialuse_exists "${to}" "\\Trash",
               string :matches "${to_name}" ["Trash*", "Deleted*", "Bin", "Junk*", "Spam*"]) {
  stop;
} elsif anyof (specialuse_exists "${from}" "\\Junk",
               string :is "${from_name}" ["Junk", "Junk E-mail", "Junk Email", "Spam"]) {
  pipe :copy "riddle-mark" ["ham"];
}
