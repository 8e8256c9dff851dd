#!/bin/sh
# The stand-in's `netbird` command. It knows only the probes.
case "$*" in
  "status --check live" | "status --check ready" | "status --check startup") test -e "${NB_DAEMON_ADDR#unix://}" ;;
  *) echo "netbird: the stand-in knows only 'status --check live|ready|startup'" >&2 && exit 2 ;;
esac
