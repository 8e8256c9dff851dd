ARG BASE
FROM ${BASE}
ENTRYPOINT ["/usr/local/bin/k8s-proxy"]
CMD []
