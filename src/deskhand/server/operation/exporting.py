"""Where spans go: nowhere, unless OpenTelemetry's own variables name a collector."""

import logging
import os
from collections.abc import Callable
from importlib.metadata import version
from typing import Self

from opentelemetry.trace import NoOpTracer, Tracer

from deskhand.core.context import Services
from deskhand.core.outgoing import certificate_path

_PROTOCOL = "http/protobuf"

logger = logging.getLogger("deskhand")


class Exporting:
    """Its provider is not the global one, so no library's spans, with their URLs, go along."""

    def __init__(self) -> None:
        self.tracer: Tracer = NoOpTracer()
        self.close: Callable[[], object] = lambda: None
        if _is_asked_for():
            self._start()

    @classmethod
    def for_services(cls, services: Services) -> Self:
        return cls()

    def _start(self) -> None:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import OTELResourceDetector, Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

        ours = {"service.name": "deskhand", "service.version": version("deskhand")}
        resource = Resource.create(ours).merge(OTELResourceDetector().detect())
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        exporter = OTLPSpanExporter(certificate_file=_setting("CERTIFICATE") or certificate_path())
        provider.add_span_processor(BatchSpanProcessor(exporter))
        self.tracer = provider.get_tracer("deskhand", version("deskhand"))
        # When the desk closes, after its last run. It waits 30 seconds at most.
        self.close = provider.shutdown


def _is_asked_for() -> bool:
    exporters = os.environ.get("OTEL_TRACES_EXPORTER", "").lower().replace(",", " ").split()
    if not ("otlp" in exporters if exporters else _setting("ENDPOINT")):
        return False
    if (protocol := _setting("PROTOCOL") or _PROTOCOL) != _PROTOCOL:
        logger.warning("No spans are sent: Deskhand speaks %s, not %s.", _PROTOCOL, protocol)
    return protocol == _PROTOCOL


def _setting(name: str) -> str:
    specific, general = f"OTEL_EXPORTER_OTLP_TRACES_{name}", f"OTEL_EXPORTER_OTLP_{name}"
    return (os.environ.get(specific) or os.environ.get(general, "")).strip()
