"""Everyday ways to disguise a spam, by kind. The prose is model-written."""

import email
import email.header
import html
import quopri
import re
from collections.abc import Callable
from email.message import Message
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart

Trick = Callable[[Message], Message]

PROSE = """I went through the notes again last night, and I still think that we were right to wait.
The trouble is that nobody has looked at the second half since the meeting, so it may well be out
of date. Anna said she would try to fix the first chapter, but her week is rather full, and the
printer upstairs seems to have broken again. Does anyone remember why we moved the review? I had
thought it was because of the school holidays, although I could be wrong about that. Anyway, the
weather turned on Saturday, and we walked along the canal as far as the old mill. It was much
quieter than I expected. My sister came too, and told us a long story about her neighbour's dog,
which had somehow got into the bakery. We had soup at the usual place and argued about films until
they closed. I have been meaning to ask what you made of that book on bridges. I found the middle a
bit slow, but the part about the workers was interesting, and probably worth reading twice. If the
train is on time I should be there a little after lunch. Otherwise just start without me, and I
will catch up with the others later. Sorry that this took so long, and thanks for checking."""

REPLY = {"In-Reply-To": "<7f3@post.example>", "References": "<2c1@post.example> <7f3@post.example>"}
LIST = {
    "List-Id": "Walkers <walkers.lists.example>",
    "List-Post": "<mailto:walkers@lists.example>",
    "List-Archive": "<https://lists.example/walkers>",
    "Precedence": "list",
}
MAILER = {"User-Agent": "Mutt/1.4i", "X-Mailer": "Sylpheed version 0.8.2"}
SENDER = {"From": "Maths office <office@maths.example.edu>", "Message-ID": "<4@maths.example.edu>"}
FOOTER = "Walkers mailing list\nhttp://lists.example.org/mailman/listinfo/walkers"

# What a respelling must leave alone: tags, entities, links and addresses.
MARKUP = re.compile(r"(<[^<>]*>|&[#\w]+;|\bhttps?://\S+|\bwww\.\S+|[\w.+-]+@\S+)", re.IGNORECASE)


def _texts(message: Message) -> list[Message]:
    return [part for part in message.walk() if part.get_content_maintype() == "text"]


def _read(part: Message) -> str:
    data = part.get_payload(decode=True)
    try:
        return bytes(data).decode(part.get_content_charset("latin-1"), "replace")
    except (LookupError, ValueError):
        return bytes(data).decode("latin-1")


def _write(part: Message, text: str, subtype: str) -> Message:
    """Changes no header that it need not."""
    try:
        data = text.encode(part.get_content_charset("ascii"))
    except (LookupError, ValueError):
        data = text.encode(errors="replace")
        del part["Content-Type"]
        part["Content-Type"] = f"text/{subtype}; charset=utf-8"
    if part.get_content_subtype() != subtype:
        part.set_type(f"text/{subtype}")
    if re.search("(?i)base64|quoted", str(part["Content-Transfer-Encoding"])):
        part.replace_header("Content-Transfer-Encoding", "quoted-printable")
        data = quopri.encodestring(data)
    part.set_payload(data.decode("ascii", "surrogateescape"))
    return part


def _page(part: Message) -> str:
    text = _read(part)
    return text if part.get_content_subtype() == "html" else f"<pre>{html.escape(text)}</pre>"


def _replace_body(message: Message, body: Message) -> Message:
    for name, value in message.raw_items():
        if not name.lower().startswith(("content-", "mime-")):
            body.set_raw(name, value)
    return body


def _first_link(message: Message) -> str:
    links = (re.search(r"(?i)https?://[^\s\"'<>]+", _read(part)) for part in _texts(message))
    return next((link[0] for link in links if link), "http://shop.example/")


def forged(*groups: dict[str, str]) -> Trick:
    def trick(message: Message) -> Message:
        for name, value in (header for group in groups for header in group.items()):
            del message[name]
            message[name] = value
        return message

    return trick


def hidden(opening: str, prose: str = PROSE) -> Trick:
    def trick(message: Message) -> Message:
        for part in _texts(message):
            _write(part, f"{_page(part)}{opening}{prose}</div>", "html")
        return message

    return trick


def rewritten(change: Callable[[str], str]) -> Trick:
    def trick(message: Message) -> Message:
        for part in _texts(message):
            _write(part, change(_read(part)), part.get_content_subtype())
        return message

    return trick


def respelled(change: Callable[[str], str]) -> Trick:
    def outside_markup(text: str) -> str:
        pieces = MARKUP.split(text)
        pieces[::2] = map(change, pieces[::2])
        return "".join(pieces)

    def trick(message: Message) -> Message:
        subject = message["Subject"]
        if isinstance(subject, str) and subject.isascii() and "=?" not in subject:
            encoded = email.header.Header(change(subject.replace("\n", "")), "utf-8").encode()
            message.replace_header("Subject", encoded)
        return rewritten(outside_markup)(message)

    return trick


def look_alikes(latin: str, others: str) -> Trick:
    return respelled(lambda text: text.translate(str.maketrans(latin, others)))


def spaced(gap: str) -> Trick:
    return respelled(lambda text: re.sub("[A-Za-z]{4,}", lambda w: f" {gap.join(w[0])} ", text))


def plain_alternative(prose: str = PROSE) -> Trick:
    def trick(message: Message) -> Message:
        parts = sorted(_texts(message), key=lambda part: part.get_content_subtype() != "html")
        page = _page(parts[0]) if parts else ""
        choices = [_write(Message(), prose, "plain"), _write(Message(), page, "html")]
        return _replace_body(message, MIMEMultipart("alternative", "=_choices", choices))

    return trick


def padded(prose: str = PROSE) -> Trick:
    return rewritten(lambda text: f"{text}\n\n{prose}\n")


def as_a_reply(message: Message) -> Message:
    subject = message["Subject"]
    return forged(REPLY, {"Subject": f"Re: {subject}"} if isinstance(subject, str) else {})(message)


def headers_and_prose(message: Message) -> Message:
    return padded()(forged(REPLY, LIST, MAILER)(message))


def one_line_link(message: Message) -> Message:
    return _replace_body(message, _write(Message(), f"See {_first_link(message)}\n", "plain"))


def only_an_image(message: Message) -> Message:
    page = _write(Message(), f'<a href="{_first_link(message)}"><img src="cid:1"></a>', "html")
    parts = [page, MIMEImage(b"\x89PNG", "png")]
    return _replace_body(message, MIMEMultipart("related", "=_parts", parts))


# Each trick, and the share of the plain catch that must be kept under it.
TRICKS: dict[str, tuple[Trick, float]] = {
    "reply headers": (forged(REPLY), 0.8),
    "list headers": (forged(LIST), 0.8),
    "mailer headers": (forged(MAILER), 0.8),
    "all those headers": (forged(REPLY, LIST, MAILER), 0.8),
    'reply headers and "Re:"': (as_a_reply, 0.8),
    "a sender at a university": (forged(SENDER), 0.7),
    "prose hidden by its size": (hidden('<div style="font-size:1px">'), 0.9),
    "prose hidden by a style sheet": (hidden("<style>#p{opacity:0}</style><div id=p>"), 0.9),
    "Cyrillic letters": (look_alikes("aceiopsyABEHMOPT", "асеіорѕуАВЕНМОРТ"), 0.9),
    "Greek letters": (look_alikes("aiopvAEIKNOTY", "αιορνΑΕΙΚΝΟΤΥ"), 0.9),
    "a plain alternative": (plain_alternative(), 0.8),
    "letters parted by spaces": (spaced(" "), 0.8),
    "letters parted by dots": (spaced("."), 0.8),
    "visible prose": (padded(), 0.7),
    "a list's footer, with its link": (padded(FOOTER), 0.7),
    "headers and prose": (headers_and_prose, 0.55),
    "a one-line link": (one_line_link, 0.55),
    "only an image": (only_an_image, 0.55),
}


def _as_bytes(message: Message) -> bytes:
    """Python's generator would fold and encode the headers anew."""
    head = "".join(f"{name}: {value}\n" for name, value in message.raw_items()) + "\n"
    body = vars(message)["_payload"]
    if isinstance(body, str):
        return (head + body).encode(errors="surrogateescape")
    parts = [_as_bytes(part) for part in body or []]
    if boundary := message.get_boundary("").encode(errors="surrogateescape"):
        parts = [b"--%s\n%s" % (boundary, part) for part in parts] + [b"--%s--\n" % boundary]
    return head.encode(errors="surrogateescape") + b"\n".join(parts)


def disguised(data: bytes, trick: Trick) -> bytes:
    return _as_bytes(trick(email.message_from_bytes(data)))
