# Holds a connection to the echo behind a Service, and writes to it before and after the file /tmp/go appears.
# kubectl would wait for a background job that kept its output.
exec >/tmp/held 2>&1
{
  echo before
  until [ -e /tmp/go ]; do sleep 0.1; done
  echo after
} | nc "$1" 7 &
until grep -q before /tmp/held; do sleep 0.1; done
