# A stand-in for a public base image, made of this machine's files.
FROM scratch
COPY . /
RUN ["/bin/busybox", "sh", "-ec", "/bin/busybox --install -s /bin; \
    /bin/mkdir -p /root /usr/bin /var/lib /var/www; /bin/mkdir -p -m 1777 /tmp; \
    /bin/ln -s /run /var/run; /bin/ln -s /bin/env /usr/bin/env; \
    echo root:x:0:0::/root:/bin/sh > /etc/passwd; echo root:x:0: > /etc/group"]
ENV PATH=/usr/local/bin:/usr/bin:/bin \
    SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt
CMD ["sh"]
