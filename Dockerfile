# Untried: the project has never built this image. See docs/installing.md.

FROM node:24-trixie-slim AS console
WORKDIR /source/console
COPY console/package.json console/package-lock.json ./
RUN npm ci
COPY console ./
RUN npm run build

FROM python:3.11-slim-trixie AS environment
ARG EXTRAS=postgres,ml,bpmn
WORKDIR /source
COPY . .
COPY --from=console /source/src/deskhand/server/console/built src/deskhand/server/console/built
RUN python -m venv /opt/deskhand \
    && /opt/deskhand/bin/pip install --no-cache-dir --constraint requirements.txt ".[${EXTRAS}]"

FROM python:3.11-slim-trixie
# The wheels of llama.cpp and LightGBM leave OpenMP to the system.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --user-group --uid 1000 deskhand \
    && install --directory --owner deskhand --group deskhand /workspace /cache
COPY --from=environment /opt/deskhand /opt/deskhand
ENV PATH=/opt/deskhand/bin:$PATH DESKHAND_CACHE=/cache PYTHONUNBUFFERED=1
USER 1000:1000
WORKDIR /workspace
VOLUME ["/workspace", "/cache"]
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=15s CMD ["python", "-c", \
    "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["deskhand"]
CMD ["serve", "--host", "0.0.0.0"]
