# Files what riddle calls spam into the folder that is marked as Junk, whatever its name or prefix.
require ["fileinto", "mailbox", "special-use"];
if header :matches "X-Riddle" "spam;*" {
  fileinto :specialuse "\\Junk" :create "Junk";
  stop;
}
