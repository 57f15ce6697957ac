"""Imported rules see live mail as they would have seen it at home."""

from harness import on_both_engines, parsed, riddle

LOCAL_CF = r"""header   FOLDED  Subject:raw =~ /\A  one\n\ttwo\n\z/
header   ORDER   ALL =~ /^Received: from client\.example\.net .*^X-MiXed: a$/ms
header   SENDER  EnvelopeFrom =~ /^a\@sender\.example$/
header   RELAY   X-Spam-Relays-Trusted =~ /^\[ ip=127\.0\.0\.1 .*helo=client\.example\.net /
header   OUTSIDE X-Spam-Relays-External =~ /./
body     AHEAD   /^free(?! software)/
rawbody  LINES   /beer\nnow$/
full     WHOLE   /^X-MiXed: a\n.*\n\nfree/ms
"""


@on_both_engines
def test_headers_keep_their_case_and_folds_and_the_client_is_a_relay(serve, either_mta, write):
    rules = riddle("import", "spamassassin", write("local.cf", LOCAL_CF), "-o", "-").stdout
    mta = either_mta(serve(rules, "spam_headers: true"))
    mta.send("X-MiXed: a\nFrom: a@sender.example\nSubject:  one\n\ttwo\n\nfree beer\nnow\n")
    tests = parsed(mta.take()[0])["X-Spam-Status"].split("tests=")[1]
    assert set(tests.split(",")) == {
        "FOLDED",
        "ORDER",
        "SENDER",
        "RELAY",
        "AHEAD",
        "LINES",
        "WHOLE",
    }
