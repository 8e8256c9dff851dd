# The NetBird stand-ins: the client by default, and the API and its network as lab.netbird.network.
ARG BASE
ARG BUSYBOX
FROM ${BUSYBOX} AS busybox

FROM ${BASE}
ARG PACKAGES
RUN python -m pip install --quiet --no-cache-dir --root-user-action=ignore ${PACKAGES}
COPY --from=busybox /bin/busybox /usr/local/bin/
COPY . /
WORKDIR /opt
# A router's root is read-only, so what the client imports is compiled now.
RUN python -c 'import lab.netbird.client'
ENTRYPOINT ["python", "-m", "lab.netbird.client"]
CMD []
