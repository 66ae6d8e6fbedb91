"""A stand-in for a carrier's REST service, on this machine only: python carrier_service.py"""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8765
SCANS = {
    "/parcels/4470": [("Leeds", "collected"), ("Leeds", "delivered")],
    "/parcels/4471": [("Leeds", "collected"), ("Wakefield", "sorted"), ("York", "on the van")],
    "/parcels/4472": [("Leeds", "collected")],
}


class Carrier(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path not in SCANS:
            self._reply(404, {"message": "No parcel has that number"})
            return
        scans = [
            {"day": str(date.today() - timedelta(days)), "place": place, "status": status}
            for days, (place, status) in enumerate(reversed(SCANS[self.path]))
        ]
        self._reply(200, {"scans": scans})

    def _reply(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        """Requests would show up between the lines of the tour."""


@contextmanager
def running(port: int = 0) -> Iterator[str]:
    """Gives its address, for CARRIER_URL. Unless a port is said, it takes a free one."""
    with ThreadingHTTPServer(("127.0.0.1", port), Carrier) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


if __name__ == "__main__":
    with running(PORT) as address, suppress(KeyboardInterrupt):
        print(f"The carrier answers at {address}. Ctrl-C stops it.", flush=True)
        threading.Event().wait()
