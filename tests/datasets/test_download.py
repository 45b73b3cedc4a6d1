"""The IBD download, against a loopback server that serves dummy content."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pcalab import DataError
from pcalab.datasets import download

FILE_CONTENT = b"dummy data\n" * 10_000


class RequestHandler(BaseHTTPRequestHandler):
    """Respond according to the scenario name in the URL path."""

    def do_GET(self):
        scenario = self.path.strip("/")
        self.server.requests.append(scenario)
        if scenario == "flaky":
            scenario = "503" if len(self.server.requests) < download.MAX_ATTEMPTS else "ok"
        if scenario == "timeout":
            self.server.stop_event.wait()
        elif scenario.isdigit():
            self.send_error(int(scenario))
        elif scenario != "disconnect":
            self.send_response(200)
            if scenario != "truncated-no-length":
                self.send_header("Content-Length", str(len(FILE_CONTENT)))
            self.end_headers()
            bodies = {"ok": FILE_CONTENT, "corrupt": FILE_CONTENT.upper()}
            self.wfile.write(bodies.get(scenario, FILE_CONTENT[:5000]))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(download.platformdirs, "user_cache_dir", lambda name: tmp_path / name)
    return tmp_path / "pcalab"


@pytest.fixture
def set_scenarios(cache_directory, monkeypatch):
    """Yield a function that sets each URL's scenario, and returns the server's request log."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), RequestHandler)
    server.requests, server.stop_event = [], threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def set_urls(*scenarios):
        urls = [f"http://127.0.0.1:{server.server_port}/{scenario}" for scenario in scenarios]
        monkeypatch.setattr(download, "URLS", urls)
        return server.requests

    set_urls("404")
    monkeypatch.setattr(download, "SHA256", hashlib.sha256(FILE_CONTENT).hexdigest())
    monkeypatch.setattr(download, "RETRY_DELAY_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("PCALAB_OFFLINE")
    monkeypatch.delenv("PCALAB_DATA", raising=False)
    yield set_urls
    server.stop_event.set()
    server.shutdown()
    server.server_close()


def test_file_is_downloaded_once_and_cached(set_scenarios, cache_directory, monkeypatch):
    request_log = set_scenarios("ok", "404")
    assert not download.is_ibd_cached()
    assert download.fetch_ibd_file().read_bytes() == FILE_CONTENT
    assert download.fetch_ibd_file() == cache_directory / download.FILE_NAME
    monkeypatch.setenv("PCALAB_OFFLINE", "1")
    assert download.fetch_ibd_file().read_bytes() == FILE_CONTENT and download.is_ibd_cached()
    assert request_log == ["ok"]


@pytest.mark.parametrize(
    ("scenario", "message", "attempt_count"),
    [
        ("404", "404: Not Found", 1),
        ("429", "429: Too Many Requests", 3),
        ("503", "503: Service Unavailable", 3),
        ("disconnect", "closed connection", 3),
        ("truncated", "5,000 bytes received have the wrong checksum", 3),
        ("truncated-no-length", "wrong checksum", 3),
        ("corrupt", "wrong checksum", 3),
    ],
)
def test_failure_reports_its_cause_and_falls_back_to_the_next_url(
    set_scenarios, cache_directory, scenario, message, attempt_count
):
    request_log = set_scenarios(scenario)
    with pytest.raises(DataError, match=f"(?s){message}.*install the file manually") as error:
        download.fetch_ibd_file()
    assert str(cache_directory) in str(error.value) and not list(cache_directory.iterdir())
    assert len(request_log) == attempt_count

    set_scenarios(scenario, "ok")
    assert download.fetch_ibd_file().read_bytes() == FILE_CONTENT
    assert request_log[-2:] == [scenario, "ok"]
    assert [path.name for path in cache_directory.iterdir()] == [download.FILE_NAME]


def test_transient_failure_is_retried(set_scenarios):
    set_scenarios("flaky")
    assert download.fetch_ibd_file().read_bytes() == FILE_CONTENT


def test_timeout_is_reported_and_not_retried(set_scenarios, cache_directory, monkeypatch):
    request_log = set_scenarios("timeout")
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(DataError, match="timed out"):
        download.fetch_ibd_file()
    assert len(request_log) <= 1 and not list(cache_directory.iterdir())


def test_corrupt_cache_is_rejected_and_replaced(set_scenarios, cache_directory, monkeypatch):
    set_scenarios("ok")
    cache_directory.mkdir()
    (cache_directory / download.FILE_NAME).write_bytes(FILE_CONTENT[:9])
    monkeypatch.setenv("PCALAB_OFFLINE", "1")
    with pytest.raises(DataError, match="wrong checksum"):
        download.fetch_ibd_file()
    monkeypatch.setenv("PCALAB_OFFLINE", "0")
    assert download.fetch_ibd_file().read_bytes() == FILE_CONTENT


def test_unwritable_cache_raises_data_error(set_scenarios, cache_directory):
    set_scenarios("ok")
    cache_directory.write_bytes(b"a regular file at the directory's path")
    with pytest.raises(DataError, match="PCALAB_DATA"):
        download.fetch_ibd_file()


def test_offline_mode_makes_no_request(set_scenarios, cache_directory, monkeypatch):
    request_log = set_scenarios("ok")
    monkeypatch.setenv("PCALAB_OFFLINE", "1")
    with pytest.raises(DataError, match="(?s)PCALAB_OFFLINE disables.*manually"):
        download.fetch_ibd_file()
    assert not request_log and not cache_directory.exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [(FILE_CONTENT, None), (b"other", "wrong checksum"), (None, "cannot be read")],
    ids=["valid", "corrupt", "missing"],
)
def test_data_directory_is_never_written(
    set_scenarios, cache_directory, tmp_path, monkeypatch, content, message
):
    request_log, data_directory = set_scenarios("ok"), tmp_path / "class data"
    data_directory.mkdir()
    if content:
        (data_directory / download.FILE_NAME).write_bytes(content)
    data_directory.chmod(0o555)
    monkeypatch.setenv("PCALAB_DATA", str(data_directory))
    if message:
        with pytest.raises(DataError, match=f"PCALAB_DATA is set.*{message}"):
            download.fetch_ibd_file()
    else:
        assert download.fetch_ibd_file() == data_directory / download.FILE_NAME
    assert [path.read_bytes() for path in data_directory.iterdir()] == [content] * bool(content)
    assert not request_log and not cache_directory.exists()
    data_directory.chmod(0o755)
