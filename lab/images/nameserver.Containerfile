ARG BASE
FROM ${BASE}
COPY . /
ENTRYPOINT ["/usr/local/bin/k8s-nameserver"]
