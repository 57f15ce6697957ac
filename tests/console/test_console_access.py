"""Who gets into the console, and what keeps everybody else out."""

import os
import re
import socket
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPSConnection

import pytest

from console_site import ANN, done, draft, kept_waiting, text_in
from harness import block_in, message, riddle, riddle_json, wait_for_compiling
from rig.common import Server, environment_of, free_port, is_listening, replace, with_false_clock
from rig.console import Client, Console

OPEN = {"GET /assets/*", "GET /sign-in", "POST /sign-in"}
ADMINS = {"GET /editor", "POST /rules/*/measure", "POST /rules/*/veto"}
ADMINS |= {f"POST /editor/{what}" for what in ("check", "test", "save", "remove", "suggest")}
ADMINS |= {f"POST /learning/{what}" for what in ("retrain", "rollback", "lift")}
SECRET = "confidential"


def test_each_route_is_closed_to_strangers_to_the_wrong_role_and_to_other_sites(console_site):
    site = console_site()
    site.retrain()
    site.host.new_generation()
    site.release_through(f"cat >{site.host.state}/sent")
    attached = message("doubtful", SECRET, "Content-Disposition: attachment\n")
    held = site.receive("", SECRET, text=attached)
    admin, desk = site.client(), site.client("dee", "help-desk")
    done(admin, "/editor/save", {"text": draft(word=SECRET)})
    rule = re.findall(r"id: (\S+)", site.host.learned.read_text())[0]
    # Enough for each action to take effect, if it were let through.
    fields = {"id": held, "label": "spam", "list": "block", "sender": "x.example", "owner": ANN}
    fields |= {"text": draft(word="other"), "base": draft(word=SECRET), "generation": 1}
    values = {"messages": held, "rules": rule, "assets": "base.css"}

    def stored():
        return {
            path: data for path, data in site.host.stored().items() if "journal" not in path.parts
        }

    before = stored()
    routes = {f"{r['method']} {r['path']}": r["role"] for r in riddle_json("console", "--routes")}
    assert {name for name, role in routes.items() if role == "anyone"} == OPEN
    assert {name for name, role in routes.items() if role == "admin"} == ADMINS
    assert len(routes) > 30
    for name, role in routes.items():
        method, path = name.split()
        path = path.replace("*", values.get(path.split("/")[1], "1"), 1).replace("*", "1")

        def ask(client, more={}, **headers):
            if method == "GET":
                return client.get(path, **headers)
            return client.post(path, fields | more, **headers)

        stranger, forger = Client(site.console.port), Client(site.console.port)
        forger.cookie, forger.token = "riddle_session=" + admin.token, admin.token
        for client in (stranger, forger):
            reply = ask(client)
            assert SECRET not in reply.text and "ada" not in text_in(reply).split(), name
            if role != "anyone":
                assert (reply.status, reply.body) == (303, b""), name
                assert reply.headers["Location"].startswith("/sign-in"), name
        refused = ask(admin, Host="other.example")
        assert refused.status == 421 and SECRET not in refused.text, name
        if role == "admin":
            assert ask(desk).status == 403, name
        if method == "GET":
            reply = ask(admin if role == "admin" else desk)
            assert reply.status == 200, name
            assert "default-src 'none'" in reply.headers["Content-Security-Policy"], name
            assert reply.headers["X-Content-Type-Options"] == "nosniff", name
            continue
        assert ask(admin, Origin="http://other.example").status == 403, name
        assert ask(admin, Sec_Fetch_Site="same-site").status == 403, name
        if role != "anyone":
            assert {ask(admin, {"token": bad}).status for bad in ("", desk.token)} == {403}, name
    assert stored() == before


def test_help_desk_cannot_undo_a_rule_or_list_for_a_whole_domain(console_site):
    site = console_site()
    admin, desk = site.client(), site.client("dee", "help-desk")
    entry = {"list": "block", "sender": "x.example", "owner": "example.test"}
    done(admin, "/editor/save", {"text": draft()})
    done(admin, "/senders", entry)
    one = site.receive("hello", "hi")
    assert [desk.post(f"/changes/{number}/undo").status for number in (1, 2)] == [403, 403]
    assert desk.post("/senders", entry | {"list": ""}).status == 403
    assert (
        desk.post("/messages/list", {"id": one, "list": "allow", "owner": "domain"}).status == 403
    )
    assert "Undo" not in text_in(desk.get("/changes")) + text_in(desk.get("/senders"))


def test_without_an_account_there_is_only_a_page_on_how_to_add_one(console_site):
    site = console_site()
    one = site.receive("buy", SECRET)
    for path in ("/", "/messages", f"/messages/{one}", "/sign-in", "/nowhere"):
        reply = Client(site.console.port).get(path)
        assert reply.status == 200 and "riddle account add" in reply.text
        assert SECRET not in reply.text
    assert Client(site.console.port).sign_in("", "").status == 403


def test_console_is_off_until_it_is_set_and_then_on_loopback(write, servers):
    write("rules.yaml", "version: 1\nrules: []\n")
    config = write("riddle.yaml", "version: 1\nrules: [rules.yaml]\nstate: state\n")
    for command in (["console"], ["account", "list"]):
        assert "console: {listen:" in riddle(*command, "-c", config, status=1).stderr
    config.write_text(config.read_text() + "console: {listen: 0}\n")
    servers.append(Console(config))
    assert "http://127.0.0.1:" in servers[0].log()
    client = servers[0].client_for("ada", "admin")
    assert (
        "no journal" in text_in(client.get("/"))
        and "journal: {days" in client.get("/messages").text
    )
    assert "Nothing is learned here" in text_in(client.get("/learning"))
    assert client.get("/rules").status == 200
    config.write_text("version: 1\nrules: [rules.yaml]\nconsole: {}\n")
    assert "the console needs a folder" in riddle("check", config, status=1).stderr


def test_accounts_keep_only_a_hash_and_any_change_ends_their_sessions(console_site):
    site = console_site()
    typed = "correct horse é battery"
    site.run("account", "add", "Ada", "--role", "admin", "--password-stdin", input=typed + "\r\n")
    database = site.files / "console.db"
    assert typed.encode() not in database.read_bytes() and b"$argon2id$" in database.read_bytes()
    assert database.stat().st_mode & 0o777 == 0o600
    for words, cause in [
        (["add", "ada", "--role", "admin"], "exists"),
        (["add", "a b", "--role", "admin"], "cannot be a name"),
        (["remove", "bea"], "no account"),
        (["password", "ada", "--password-stdin"], "12 to 256 characters"),
    ]:
        assert cause in site.run("account", *words, status=1, input="short\n").stderr
    site.run("account", "add", "bea", status=2)

    client = Client(site.console.port)
    for change in (["role", "ada", "--role", "help-desk"], ["password", "ada"], ["remove", "ada"]):
        assert client.sign_in(" ADA", typed).status == 303
        typed = site.json("account", *change)[0].get("password", typed)
        assert (
            client.get("/messages").status in (200, 303) and "Sign out" not in client.get("/").text
        )
    assert site.json("account", "list") == []


def test_own_password_is_changed_only_with_the_old_one(console_site):
    site = console_site()
    old, new = site.console.add_account("dee", "help-desk"), "a much longer password"
    here, elsewhere = Client(site.console.port), Client(site.console.port)
    for client in (here, elsewhere):
        client.sign_in("dee", old)
    fields = {"old": old, "new": new, "again": new, "back": "/account"}
    assert "is wrong" in done(here, "/account/password", fields | {"old": new})
    assert "differ" in done(here, "/account/password", fields | {"again": old})
    assert "is changed" in done(here, "/account/password", fields)
    assert elsewhere.get("/account").status == 303
    assert [elsewhere.sign_in("dee", one).status for one in (old, new)] == [403, 303]
    changes = text_in(here.get("/changes"))
    assert changes.count("Changed their own password") == 1 and "Undo" not in changes


def test_sessions_end_when_idle_and_on_signing_out(console_site):
    site = console_site()
    password = site.console.add_account("ada", "admin")
    client = Client(site.console.port)
    assert "HttpOnly; SameSite=Lax" in client.sign_in("ada", password).headers["Set-Cookie"]
    cookie = client.cookie
    client.post("/sign-out")
    client.cookie = cookie
    assert client.get("/account").status == 303

    client.sign_in("ada", password)
    config = site.daemon.config
    config.write_text(config.read_text().replace('0", }', '0", idle_minutes: 0.01}'))
    time.sleep(0.7)
    assert client.get("/account").headers["Location"] == "/sign-in?next=%2Faccount"


def restart_on_clock(site, clock, **settings):
    site.console.stop()
    site.start_console(
        env=with_false_clock(FAKETIME_TIMESTAMP_FILE=str(clock), FAKETIME_NO_CACHE="1", **settings)
    )


def test_time_stops_a_back_test_and_ends_a_busy_session(console_site, write):
    site, clock = console_site(console="idle_minutes: 720"), write("clock", "+0")
    restart_on_clock(site, clock)
    client = site.client()
    with kept_waiting(site.host.files("ham")[0]):
        job = client.post("/editor/test", {"text": draft()}).headers["Location"].split("#")[0]
        second = client.post("/editor/test", {"text": draft("mine")})
        assert "running already, for ada" in second.text and "id: mine" in second.text
        replace(clock, "+6m")
        assert "stopped at its limit of 5 minutes" in client.get(job).text
    for ahead, status in [("+7h", 200), ("+13h", 303)]:
        replace(clock, ahead)
        assert client.get("/account").status == status


def test_time_stops_a_compile_and_the_draft_is_kept_but_not_saved(console_site, write):
    site, clock = console_site(), write("clock", "+0")
    restart_on_clock(site, clock, DONT_FAKE_MONOTONIC="0")
    client = site.client()
    slow = r"{id: slow, when: {body: {matches: '\p{L}{1,500}@x'}}, points: 1}"
    with ThreadPoolExecutor() as pool:
        saving = pool.submit(client.post, "/editor/save", {"text": slow})
        wait_for_compiling(site.console)
        replace(clock, "+1m")
        reply = saving.result()
    assert reply.status == 422 and "take over 45 seconds to compile" in text_in(reply)
    assert "id: slow" in reply.text and client.get("/rules/slow").status == 404


@pytest.mark.parametrize("place", ["//x.example", "http://x.example", "/\\x.example", "/\r\nX: y"])
def test_forms_lead_to_no_other_site(console_site, place):
    site = console_site()
    fields = {"name": "ada", "password": site.console.add_account("ada", "admin"), "next": place}
    assert Client(site.console.port).post("/sign-in", fields).headers["Location"] == "/"


def test_guessing_is_limited_by_address_and_by_name(console_site):
    site = console_site()
    password = site.console.add_account("ada", "admin")

    def attempt(name, typed, host):
        return (
            Client(site.console.port).sign_in(name, typed, X_Forwarded_For=f"192.0.2.{host}").status
        )

    assert [attempt("ada", "wrong", 1) for _ in range(6)] == [403] * 5 + [429]
    assert (attempt("ada", password, 1), attempt("ada", password, 2)) == (429, 303)
    assert [attempt(f"user{n}", "wrong", 3) for n in range(21)] == [403] * 20 + [429]
    assert [attempt("ada", "wrong", 10 + n) for n in range(46)] == [403] * 45 + [429]
    site.console.wait_until(
        lambda: "wrong password for ada from 192.0.2.1" in site.console.log(), "log"
    )
    assert "user1" not in site.console.log()


def test_requests_past_a_limit_are_refused_by_name(console_site):
    site = console_site()
    client = site.client()
    for reply, status, cause in [
        (client.post("/try", {"text": "x" * (11 << 20)}), 413, "limit of 10 MB"),
        (client.post("/editor/save", {"text": "x" * (600 << 10)}), 413, "limit of 512 KB"),
        (client.post("/editor/save", {"text": "x" * (70 << 10)}), 422, "may have 64 KB"),
        (client.post("/sign-in", {"name": "x" * (20 << 10)}), 413, "limit of 16 KB"),
        (client.get("/", Cookie="x" * (20 << 10)), 431, "16 KB"),
        (client.get("/messages?" + "a&" * 1001), 400, "1000 fields"),
        (client.get("/messages?q=" + "x" * 1001), 400, "1000 bytes"),
        (client.request("POST", "/try", b"0\r\n\r\n", Transfer_Encoding="chunked"), 411, "length"),
    ]:
        assert (reply.status, cause in text_in(reply)) == (status, True), text_in(reply)
    assert "up to 100" in done(client, "/messages/mark", {"label": "ham", "id": range(101)})
    large = site.receive("", "large", text=message("doubtful\n" + "word\n" * 2_400_000, "large"))
    assert "limit of 10 MB" in text_in(client.get(f"/messages/{large}"))
    with socket.create_connection(("127.0.0.1", site.console.port), 30) as other:
        other.sendall(b"\x16\x03\x01 no HTTP\r\n\r\n")
        assert other.recv(100).startswith(b"HTTP/1.1 400")
    assert client.request("HEAD", "/").body == b""


def test_the_manuals_proxy_serves_it_through_tls(console_site, folder, servers):
    name, port = "riddle.example.org", free_port()
    site = console_site(console=f"hosts: [{name}]")
    subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", folder / "key.pem", "-out", folder / "cert.pem"]
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files]
    subprocess.run(make, check=True, capture_output=True)
    server = block_in("console.md", "proxy_pass").replace("/etc/ssl/riddle", str(folder))
    server = server.replace("443", f"127.0.0.1:{port}").replace("8897", str(site.console.port))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    places = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{access_log off; {places} {server}}}"
    )
    command = ["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]
    servers.append(Server(*command, env=environment_of("nginx")))
    servers[-1].wait_until(lambda: is_listening(port), "the start of nginx")

    class Outside(Client):
        def connect(self):
            trust = ssl.create_default_context(cafile=folder / "cert.pem")
            return HTTPSConnection("127.0.0.1", port, timeout=60, context=trust)

        def request(self, *arguments, **headers):
            own = {"Host": f"{name}:{port}", "Origin": f"https://{name}:{port}"}
            return super().request(*arguments, **own | headers)

    client, password = Outside(port), site.console.add_account("ada", "admin")
    assert "; Secure" in client.sign_in("ada", password).headers["Set-Cookie"]
    assert "Added the rule" in done(client, "/editor/save", {"text": draft()})
    site.wait_for_label("spam", message("pills"))
    assert "It would be" in done(client, "/try", {"text": message("word " * 1_900_000)})
    assert client.get("/", Host="other.example").status == 421
    claims = [client.sign_in("ada", "wrong", X_Forwarded_For=f"192.0.2.{n}") for n in range(6)]
    assert claims[-1].status == 429, "a client cannot choose its address"


def test_started_by_root_it_works_as_the_owner_of_the_state(root, host, console_site):
    host.give_to("nobody")
    os.chmod(host.folder / "users", 0o755)
    site = console_site(settings="user: nobody")
    client = site.client()
    done(client, "/editor/save", {"text": draft()})
    site.wait_for_label("spam", message("pills"))
    done(client, "/learning/retrain")
    site.console.wait_until(lambda: "Generation 1" in client.get("/learning").text, "retraining")
    assert {path.owner() for path in host.state.rglob("*")} == {"nobody"}
