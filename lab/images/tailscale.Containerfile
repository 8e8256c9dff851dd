ARG BASE
FROM ${BASE}
ARG ACME_DIRECTORY_URL
USER 0
COPY . /
# These keep tailscaled from calling out, and point it at the lab's relay and certificate authority.
ENV TS_NO_LOGS_NO_SUPPORT=true \
    TS_DISABLE_PORTMAPPER=1 \
    TS_DEBUG_USE_DERP_HTTP=true \
    TS_DEBUG_ACME_DIRECTORY_URL=${ACME_DIRECTORY_URL}
ENTRYPOINT []
CMD ["/usr/local/bin/containerboot"]
