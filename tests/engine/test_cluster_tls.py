"""A real Dask scheduler that uses TLS, on loopback, with certificates made for the test."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

import housesim
from tests.engine.test_cluster import dask, wait_until

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificates"),
]

NEW_CERTIFICATE = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes")
OUR_FILES = ("--tls-ca-file", "ours.pem", "--tls-cert", "ours.pem", "--tls-key", "ours.key")
SETTINGS = ("CA_FILE", "CLIENT__CERT", "CLIENT__KEY")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    for name in ("ours", "theirs"):
        files = ("-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem")
        subprocess.run([*NEW_CERTIFICATE, *files], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    note = folder / "scheduler.json"
    with dask("scheduler", "--port", "0", "--protocol", "tls", "--scheduler-file", note, *OUR_FILES, folder=folder):
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        yield json.loads(note.read_text())["address"]


def run_at(address, folder, files, **variables):
    """In a process of its own, since Dask reads the environment when it is imported."""
    for setting, file in zip(SETTINGS, files.split(), strict=False):
        variables[f"DASK_DISTRIBUTED__COMM__TLS__{setting}"] = str(folder / file)
    command = [sys.executable, "-m", "housesim", "run", "massachusetts", "--hands", "5k", "--json"]
    return subprocess.run(
        [*command, "--scheduler", address], env=os.environ | variables, capture_output=True, text=True
    )


def refusal(*arguments, **variables):
    done = run_at(*arguments, **variables)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
    return json.loads(done.stdout)["errors"][0]["message"]


def test_a_run_over_tls_has_the_ledger_of_a_local_run(address, folder):
    with dask("worker", address, "--nthreads", "1", "--no-nanny", *OUR_FILES, folder=folder):
        done = run_at(address, folder, "ours.pem ours.pem ours.key")
    assert done.returncode == 0, done.stderr
    local = housesim.run("massachusetts", hands="5k", report=False)
    assert json.loads(done.stdout)["ledger"] == local.to_dict()["ledger"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ("", "is a TLS address, but Dask has no certificates; set ca-file"),
        ("absent.pem ours.pem ours.key", "the certificates cannot be loaded"),
        ("ours.pem ours.pem theirs.key", "the certificates cannot be loaded"),
        ("theirs.pem ours.pem ours.key", "the TLS handshake with"),
        ("ours.pem theirs.pem theirs.key", "the TLS handshake with"),
    ],
)
def test_a_fault_in_the_certificates_is_named(address, folder, files, words):
    assert words in refusal(address, folder, files)


def test_a_plain_address_for_a_scheduler_that_uses_tls(address, folder):
    plain = address.replace("tls://", "tcp://")
    assert "if the scheduler uses TLS, give its address as tls://" in refusal(plain, folder, "")
    required = {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}
    assert "set to require encryption" in refusal(plain, folder, "ours.pem ours.pem ours.key", **required)


def test_a_tls_address_where_nothing_answers(folder):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        message = refusal(f"tls://127.0.0.1:{silent.getsockname()[1]}", folder, "ours.pem ours.pem ours.key")
    assert "no Dask scheduler answers over TLS" in message
