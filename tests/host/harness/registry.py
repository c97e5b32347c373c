"""An npm registry on loopback that has only the packages in one folder."""

import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .api import Json


def _manifest(tarball: Path) -> Json:
    with tarfile.open(tarball) as archive:
        file = archive.extractfile("package/package.json")
        assert file
        return dict(json.load(file))


class Registry:
    def __init__(self, folder: Path) -> None:
        self.files: dict[str, bytes] = {}
        files = self.files

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_: object) -> None:
                pass

            def do_GET(self) -> None:
                body = files.get(self.path, b"{}")
                self.send_response(200 if self.path in files else 404)
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        for tarball in folder.glob("*.tgz"):
            self._publish(tarball)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _publish(self, tarball: Path) -> None:
        manifest = _manifest(tarball)
        name, version = manifest["name"], manifest["version"]
        path = f"/{name}/-/{tarball.name}"
        versions = {version: {**manifest, "dist": {"tarball": self.url + path}}}
        index = {"name": name, "dist-tags": {"latest": version}, "versions": versions}
        self.files[path] = tarball.read_bytes()
        self.files[f"/{name}"] = json.dumps(index).encode()
