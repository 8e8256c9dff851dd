#!/bin/sh
# On the laptop: asks device $1 for its page as Funnel's public servers do, through its peer API.
set -eu
export name="$1.lab.ts.net"
peer_api=$(tailscale ping --peerapi --c=1 "$1" | sed -n 's|.*http://\([0-9.]*\):\([0-9]*\).*|\1 \2|p')

# A device that agrees turns the connection into a tunnel to its port 443, which is then offered on loopback.
tunnel='
  printf "POST /v0/ingress HTTP/1.1\r\nHost: peer\r\nTailscale-Ingress-Src: 198.51.100.1:1234\r\n"
  printf "Tailscale-Ingress-Target: $name:443\r\n\r\n"
  read -r status && read -r blank && echo "$status" >/tmp/funnel-status
  case $status in *101*) exec nc -l -p 8443 ;; esac
'
rm -f /tmp/funnel-status
timeout 5 nc $peer_api -e sh -c "$tunnel" >/dev/null 2>&1 &
curl --silent --max-time 3 --retry 1 --retry-connrefused --connect-to ::127.0.0.1:8443 "https://$name/" ||
  cat /tmp/funnel-status
