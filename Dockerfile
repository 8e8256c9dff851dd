ARG PYTHON_IMAGE=docker.io/library/python:3.12-slim
ARG SDK_IMAGE=quay.io/operator-framework/ansible-operator:v1.42.3

FROM ${SDK_IMAGE} AS sdk

FROM ${PYTHON_IMAGE}
COPY --from=sdk /usr/local/bin/ansible-operator /usr/local/bin/
WORKDIR /opt/meshwright
ENV PATH=/opt/venv/bin:$PATH \
    ANSIBLE_COLLECTIONS_PATH=/opt/meshwright/collections \
    HOME=/tmp \
    LANG=C.UTF-8
# The waker has a thread for each watch, and glibc would give each a heap of its own.
ENV MALLOC_ARENA_MAX=1

# The root is read-only at run time, so whatever is not compiled now would be compiled at every start.
COPY pyproject.toml uv.lock ./
RUN python -m pip install --quiet --no-cache-dir --target /tmp/uv uv==0.14.0 \
    && UV_PROJECT_ENVIRONMENT=/opt/venv /tmp/uv/bin/uv sync --frozen --no-dev --no-cache --compile-bytecode \
    && python -m compileall -q -j 0 -x '/(tests?|site-packages)/' /usr/local/lib/python3.12 \
    && rm -rf /tmp/uv \
    && echo 'meshwright:x:65532:65532::/tmp:/bin/false' >> /etc/passwd

COPY . .
RUN python -m compileall -q plugins runtime \
    && chmod -R a+rX . \
    && mkdir -p collections/ansible_collections/meshwright/core \
    && ln -s "$PWD/plugins" "$PWD/roles" "$PWD/meta" "$PWD/galaxy.yml" collections/ansible_collections/meshwright/core/

USER 65532:65532
ENTRYPOINT ["python", "-m", "runtime"]
