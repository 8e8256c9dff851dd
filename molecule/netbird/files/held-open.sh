# Holds a connection to the echo behind a Service, and writes to it before and after the file /tmp/go appears.
{
  echo before
  until [ -e /tmp/go ]; do sleep 0.1; done
  echo after
} 2>/dev/null | nc "$1" 7 >/tmp/held 2>&1 &
until grep -qs before /tmp/held; do sleep 0.1; done
