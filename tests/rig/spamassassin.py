"""The real SpamAssassin, from Debian's package, with its network tests and its Bayes off."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any, Sequence

from rig.common import UNPACKED, environment_of

FILES = UNPACKED / "spamassassin"
STOCK_RULES = FILES / "usr/share/spamassassin"

OWN_SETTINGS = """use_bayes 0
bayes_auto_learn 0
dns_available no
report_safe 0
fold_headers 0
add_header all Hits _SCORE(0)_ _TESTS_,_SUBTESTS_
"""
# Its rules as it has read them itself. It keeps their text only if users may add to them.
LIST_RULES = """
my $filter = Mail::SpamAssassin->new({
    rules_filename => $ARGV[0], site_rules_filename => $ARGV[1], userprefs_filename => '/dev/null',
    local_tests_only => 1, dont_copy_prefs => 1, pre_config_text => "allow_user_rules 1\\n"});
$filter->init(0);
my $conf = $filter->{conf};
print encode_json({map {$_ => {
    text => $conf->{tests}{$_} // '', flags => $conf->{tflags}{$_} // '',
    score => 0 + $conf->{scoreset}[0]{$_}, is_pattern => exists $conf->{test_qrs}{$_} ? 1 : 0,
    is_meta => $conf->{test_types}{$_} == $Mail::SpamAssassin::Conf::TYPE_META_TESTS ? 1 : 0,
}} keys %{$conf->{tests}}});
"""


class SpamAssassin:
    """`site` is its /etc/spamassassin. It has the plugins that Debian loads."""

    def __init__(self, folder: Path, rules: Path = STOCK_RULES):
        self.rules = rules
        self.site = folder / "site"
        self.site.mkdir(parents=True)
        for path in (FILES / "etc/spamassassin").glob("*.pre"):
            shutil.copy(path, self.site)
        (self.site / "00_rig.cf").write_text(OWN_SETTINGS)
        modules = [FILES / "usr/share/perl5", *FILES.glob("usr/lib/*-linux-*/perl5/*")]
        self.environment = environment_of("spamassassin") | {
            "PERL5LIB": ":".join(map(str, modules)),
            "HOME": str(folder),
            "LC_ALL": "C",
        }

    def command(self) -> list[str | Path]:
        """It filters the files named after it, or else its input."""
        # Run as a script it would be in taint mode, and so ignore PERL5LIB.
        modules = [f"-I{path}" for path in self.environment["PERL5LIB"].split(":")]
        program: list[str | Path] = ["perl", "-T", *modules, FILES / "usr/bin/spamassassin"]
        places = [f"--configpath={self.rules}", f"--siteconfigpath={self.site}"]
        return [*program, "--local", "--nocreate-prefs", "--prefspath=/dev/null", *places]

    def judge(self, messages: Sequence[Path]) -> list[tuple[float, set[str]]]:
        """For each message its score, and the rules that hit."""
        output = subprocess.check_output([*self.command(), *messages], env=self.environment)
        found = re.findall(rb"X-Spam-Hits: (\S+) (\S*)", output)
        assert len(found) == len(messages), (len(found), len(messages))
        return [(float(score), set(hits.decode().split(",")) - {"none"}) for score, hits in found]

    def known_rules(self) -> dict[str, dict[str, Any]]:
        command = ["perl", "-MMail::SpamAssassin", "-MJSON::PP", "-e", LIST_RULES]
        output = subprocess.check_output([*command, self.rules, self.site], env=self.environment)
        rules: dict[str, dict[str, Any]] = json.loads(output)
        return rules
