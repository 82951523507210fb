"""What the workbench refuses, and that it keeps to its folder."""

import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import housesim
from housesim.web import uploads

SECRET = "hidden-elsewhere"


@pytest.fixture
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "secret.yaml").write_text(f"extends: massachusetts\n{SECRET}: 1\n")
    (folder / "log.csv").write_text(
        f"hand,table,player cards,dealer cards,ante,play,paid\n1,{SECRET},Ks Kd 4h,Qh 8d 3s,10,10,45\n"
    )
    return folder


def finished(client, address, **values):
    reply = client.post(address, json=values).json()
    while "job" in reply:
        reply = client.get(reply["job"]).json()
    return reply


@pytest.mark.parametrize("address", ["/", "/static/workbench.js", "/report.css", "/reports", "/absent", "/?token=é"])
def test_nothing_is_served_without_the_token(served, address):
    reply = httpx.get(served.origin + address, trust_env=False)
    assert (reply.status_code, "set-cookie" in reply.headers) == (403, False)


@pytest.mark.parametrize(
    "headers",
    [{"Host": "example.test"}, {"Origin": "http://example.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
def test_another_host_or_origin_is_refused(client, headers):
    saving = {"text": "game: poker", "file": "a.yaml", "name": "a"}
    assert client.post("/table/save", json=saving, headers=headers).status_code == 403
    assert not Path("a.yaml").exists()
    assert client.post("/table/save", json=saving).status_code == 200


@pytest.mark.parametrize(
    "key",
    [
        "extends: {}",
        "game: {}",
        "extends: massachusetts\njurisdiction: {}",
        "extends: massachusetts\npaytables:\n  pair_plus: {}",
    ],
)
def test_a_config_names_no_file_outside(client, outside, key):
    Path("link.yaml").symlink_to(outside / "secret.yaml")
    for name in (outside / "secret.yaml", f"../{outside.name}/secret.yaml", "link.yaml"):
        reply = finished(client, "/table/figures", text=key.format(name), file="a.yaml", tab="one")
        assert reply["problems"]
        assert SECRET not in str(reply)


def test_links_out_are_neither_listed_nor_followed(client, outside, write):
    write("records/march/own.csv", "hand,player cards,dealer cards,ante,play,paid\n1,Ks Kd 4h,Qh 8d 3s,10,10,40\n")
    Path("link.yaml").symlink_to(outside / "secret.yaml")
    Path("records/march/log.csv").symlink_to(outside / "log.csv")
    Path("records/march/more").symlink_to(outside)
    Path("records/away").symlink_to(outside)
    assert "link.yaml" not in client.get("/tables").text
    assert "away" not in client.get("/audit").text
    for address in ("/table?config=link.yaml", f"/table?config={outside}/secret.yaml", "/audit?records=records/away"):
        assert "outside the workbench" in client.get(address).text
    assert client.put("/audit/upload?records=records/away&file=new.csv", content=b"x").status_code == 400
    assert client.post("/table/save", json={"text": "x", "file": "a.yaml", "name": "link.yaml"}).status_code == 400
    audit = {"records": "records/march", "rules": ["bundled:massachusetts"]}
    assert SECRET not in str(finished(client, "/audit/preview", tab="one", **audit))
    assert finished(client, "/audit/run", **audit)["go"]
    (result,) = Path("reports").glob("*/result.json")
    assert (SECRET in result.read_text(), result.read_text().count("outside the workbench") >= 2) == (False, True)
    assert sorted(each.name for each in outside.iterdir()) == ["log.csv", "secret.yaml"]


def test_no_report_is_written_or_read_through_a_link(client, outside):
    Path("reports").symlink_to(outside)
    assert "outside" in str(finished(client, "/simulate", config="bundled:massachusetts", length="1k")["problems"])
    Path("reports").unlink()
    housesim.audit(outside / "log.csv", rules="massachusetts", out="reports/made")
    assert "verdict good" not in finished(client, "/report/verify", name="made")["parts"]["progress"]
    Path("reports/made/report.html").unlink()
    Path("reports/made/report.html").symlink_to(outside / "secret.yaml")
    for query in (
        "name=made&file=report.html",
        "name=made&file=../../x",
        f"name=../../{outside.name}&file=result.json",
    ):
        assert client.get(f"/report/file?{query}").status_code == 400


@pytest.mark.parametrize(
    "name", ["../x.csv", "/x.csv", "a/../../x.csv", "..\\x.csv", "C:x.csv", "con.csv", "x\0.csv", ".x", "x" * 300]
)
def test_an_upload_keeps_to_its_set(client, name):
    assert client.put("/audit/upload", params={"name": "march", "file": name}, content=b"x").status_code == 400
    assert not list(Path().iterdir())


def test_an_upload_past_the_limit_leaves_nothing_and_none_replaces_a_file(client, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 1000)
    address = "/audit/upload?name=march&file=a.csv"
    for content in (b"x" * 1001, iter([b"x" * 600] * 2)):
        assert "over the limit" in client.put(address, content=content).text
    assert not list(Path().iterdir())
    assert [client.put(address, content=each).status_code for each in (b"one", b"one", b"two")] == [200, 200, 400]
    assert Path("records/march/a.csv").read_bytes() == b"one"


def test_a_form_past_the_limit_is_refused(client):
    assert client.post("/table/edit", json={"text": "#" * (2 << 20), "file": "a.yaml"}).status_code == 413


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_the_command_prints_its_address_first_and_ends_on_ctrl_c(cli):
    command = [sys.executable, "-m", "housesim", "serve", "new folder", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        address = httpx.URL(server.stdout.readline().split()[-1])
        assert address.host == "127.0.0.1"
        assert "new folder" in httpx.get(address, trust_env=False, timeout=120).text
        assert "cannot be used" in cli("serve", "--port", str(address.port))[2]
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate()[1]
    assert server.returncode == 0
