#!/bin/sh
# A stand-in for tsrecorder, whose source is not public. It logs in as the operator asks, and records nothing.
set -eu
socket=/data/tailscaled.sock
tailscaled --tun=userspace-networking --state="$TS_STATE" --statedir=/data --socket=$socket &
daemon=$!
trap 'kill $daemon' TERM

# A device that has logged in before gets no key.
tailscale --socket=$socket up --hostname="$TSRECORDER_HOSTNAME" --login-server="$TSRECORDER_LOGIN_SERVER" \
  --accept-dns=false --auth-key="$(cat "$TS_AUTHKEY_FILE" 2>/dev/null)"

if [ "${TSRECORDER_UI:-}" = true ]; then
  mkdir -p /data/ui
  echo "Stand-in recorder $TSRECORDER_HOSTNAME" >/data/ui/index.html
  httpd -p 127.0.0.1:8080 -h /data/ui
  tailscale --socket=$socket serve --bg 8080
fi
wait $daemon
