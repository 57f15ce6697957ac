"""Writes the first inputs of each fuzz target, all made from this project's own files."""

import re
import struct
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

HTML = (
    "<!DOCTYPE html><html><head><style>p{}</style><script>a<b</script><title>t</title></head>"
    '<p style="display:none">x</p><a href="http://a.example/?a&amp;b">f<!-- c -->ree&#233;&nbsp;'
    "</a><div hidden><img src=www.b.example/i alt='é'></div><![CDATA[x]]><br/></html>after"
    "<style>@media (x){.a>b,#c[id=d]:link{font:0/0 a!important}}/**/p{color:rgb(0,0,0)}</style>"
    "<base href=//e.example/f/><table bgcolor=fff><td class=a><b><font size=1><p>g</b><li><form>"
    "<!--[if mso]><a href=../h><![endif]--><meta charset=gbk content='0;url=i.example/j'><svg/>"
)
MULTIPART = f"""Received: from a.example (b.example [192.0.2.1]) by mx; Thu, 1 Jan 2026
Authentication-Results: mx; spf=pass; dkim=fail (why) header.d=a.example
Authentication-Results: "mx/1" 1; dmarc=pass reason="a" header.from=a@b.example
From: "=?utf-8?b?w5Zs?=" <a@xn--l-0ga.example>, group: (c) d@e;
Subject: =?iso-8859-1?q?=D6l_a?= =?gb2312?b?xOO6ww==?=
Content-Type: multipart/mixed; boundary="b"

--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

{HTML}=E9=
--b
Content-Type: text/plain; charset=utf-16; format=flowed; delsp=yes
Content-Transfer-Encoding: base64

//5hAGIA
--b
Content-Type: message/rfc822
Content-Disposition: attachment; filename*0*=utf-8''%C3%96; filename*1=.eml

Content-Type: text/plain; charset=iso-2022-jp

\x1b$B$3$s\x1b(B https://u@c.example:80/a?u=http%3A//d.example e.example/f,www.g.example
--b
Content-Type: text/calendar; name=a.ics (b)

A:b
 c\\n
--b--
"""
PASTED = r"""version: 1
rules:
  - {id: a, then: b, when: {from: {in: ["J <j@a.example>", "*?@b[.]example OK"]}}}
  - {id: c, then: b, when: {body: {matches: '(?m)[^A-Z\x{200b}[:upper:]]\s{2}\Qa\E'}}}
  - {id: d, then: b, when: {body: {matches_verbatim: 'a\n'}, url.domain: {under: "hxxp://c.d"}}}
"""


def packets(*commands):
    return b"".join(struct.pack(">I", len(one)) + one for one in commands)


def session(helo, recipient, subject, body):
    return packets(
        b"O" + struct.pack(">III", 6, 0x1FF, 0x1FFFFF),
        b"Chost\x004\x10\x0010.0.0.1\0",
        b"H%s\0" % helo,
        b"DMi\0Q1\0j\0x\0",
        b"M<s@s>\0",
        b"R<%s@r>\0" % recipient,
        b"R<other@r>\0",
        b"T",
        b"LSubject\0 %s\n\tmore\0" % subject,
        b"LX-Riddle\0 ham\0",
        b"N",
        b"B%s\r\n" % body,
        b"E",
        b"A",
        b"Q",
    )


NETWORK_RULES = """header A eval:check_rbl('s-lastexternal', 'a.example.', '127.0.0.2')
header B eval:check_rbl_sub('s-lastexternal', '6')
urirhssub C b.example. A 127.0.1.2-127.0.1.9
body C eval:check_uridnsbl('C')
full D eval:check_dkim_valid('a.example')
meta E !D && (A + 2 * B > 1)
whitelist_auth *@*.a.example
whitelist_from_rcvd a@b.example [192.0.2]
whitelist_from_dkim *@a.example .b.example
"""


def seeds():
    samples = ROOT / "scripts/sample-mail"
    manual = "".join(path.read_text() for path in sorted(ROOT.glob("docs/*.md")))
    quoted = b"Content-Length: 9\n\n>From a\n\nFrom b@c Thu Jan  1 00:00:00 2026\nTo: a\n\nb\n"
    return {
        "html": [HTML.encode()],
        "import": (ROOT / "tests/rules/import/local.cf").read_bytes().split(b"\n\n")
        + [NETWORK_RULES.encode()]
        + [path.read_bytes() for path in sorted(ROOT.glob("bench/postfix-tables/*"))],
        "mbox": [(samples / "ham.mbox").read_bytes()[:2000], quoted],
        "milter": [session(*word) for word in ([b"x"] * 4, b"a x x x".split(), b"x b d e".split())]
        + [session(b"x", b"x", b"d", b"x"), session(b"x", b"x", b"x", b"e")],
        "mime": [MULTIPART.encode(), *(path.read_bytes() for path in samples.glob("*.eml"))],
        "rules": [PASTED.encode()]
        + [
            block.encode()
            for block in re.findall(r"```yaml\n(.*?)```", manual, re.S)
            if "when" in block
        ],
    }


for target, inputs in seeds().items():
    folder = Path(sys.argv[1]) / target
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(data)
