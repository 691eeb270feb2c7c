"""Downloads, against a local server."""

import gzip
import hashlib
import threading

import pytest

from deepepi_core.data import download, registry
from deepepi_core.errors import DeepEPIError
from tests.helpers import deepepi, printed_table

BODY = b"HEADER " + b"x" * 600_000


def resource(server, checksum=True):
    md5 = hashlib.md5(BODY).hexdigest() if checksum else None
    return registry.Resource("genome/file.txt", f"{server.url}/file.txt", md5, "HEADER")


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_download_reports_progress_and_happens_once(server):
    server.answer, shares = lambda request: request.reply(BODY), []
    assert download.fetch(resource(server), shares.append).read_bytes() == BODY
    download.fetch(resource(server))
    assert len(server.requests) == 1
    assert 0 < shares[0] < shares[-1] == 1


def stall(request):
    request.reply(BODY[:100], length=len(BODY))
    threading.Event().wait(1)


@pytest.mark.parametrize(
    ("answer", "checksum", "message"),
    [
        (lambda request: request.reply(b"", 404), True, "failed"),
        (lambda request: request.reply(BODY[:1000], length=len(BODY)), False, "failed"),
        (stall, True, "failed"),
        (lambda request: request.reply(BODY.upper()), True, "arrived damaged"),
        (lambda request: request.reply(b"<html>HEADER Log in</html>"), False, "arrived damaged"),
    ],
    ids=["missing", "cut short", "stalled", "wrong checksum", "a web page"],
)
def test_a_bad_download_leaves_nothing_and_says_what_to_do(server, cache, monkeypatch, answer, checksum, message):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.3)
    server.answer = answer
    with pytest.raises(DeepEPIError, match=f"{message}.*ry again, or save http"):
        download.fetch(resource(server, checksum))
    assert files_in(cache) == []


def test_a_cut_archive_is_discarded(server, cache):
    server.answer = lambda request: request.reply(gzip.compress(BODY)[:-9])
    with pytest.raises(DeepEPIError, match="arrived damaged"):
        download.fetch(registry.Resource("a.gz", f"{server.url}/a.gz", expected_text="HEADER"))
    assert files_in(cache) == []


def test_offline_makes_no_request(server, monkeypatch):
    monkeypatch.setenv("DEEPEPI_OFFLINE", "1")
    with pytest.raises(DeepEPIError, match="DEEPEPI_OFFLINE"):
        download.fetch(resource(server))
    assert server.requests == []


def test_the_data_command_gets_lists_and_frees(server, cache, monkeypatch):
    server.answer = lambda request: request.reply(BODY)
    monkeypatch.setitem(registry.DOWNLOADS, "hg19", registry.Download("a", "b", 1, "c", "d", (resource(server),)))
    deepepi("data", "get", "hg19")
    assert printed_table("data").set_index("name")["status"]["hg19"] == "downloaded"
    deepepi("data", "remove", "hg19")
    assert files_in(cache) == []


def test_the_registry_describes_the_real_files(data):
    known = [item for name in ("chains", "hocomoco", "loops", "pairs") for item in registry.DOWNLOADS[name].resources]
    for item in [*known, registry.FANTOM5, registry.peak_index("K562"), registry.pdb_entry("1FOS")]:
        if item.md5:
            assert hashlib.md5(item.locate().read_bytes()).hexdigest() == item.md5
        else:
            assert download._holds(item.locate(), item.expected_text), item.path
