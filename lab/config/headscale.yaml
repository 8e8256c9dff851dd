---
server_url: http://${address}:${port}
listen_addr: ${address}:${port}
grpc_listen_addr: 127.0.0.1:50443
metrics_listen_addr: ""
unix_socket: /tmp/headscale.sock
disable_check_updates: true
noise:
  private_key_path: /var/lib/control/noise.key
prefixes:
  v4: 100.64.0.0/10
  v6: fd7a:115c:a1e0::/48
database:
  type: sqlite
  sqlite:
    path: /var/lib/control/db.sqlite
policy:
  mode: file
  path: /etc/control/policy.json
dns:
  base_domain: ${domain}
  override_local_dns: false
  # A name outside ts.net for the first device, which is the laptop.
  extra_records:
    - {name: laptop.corp.test, type: A, value: 100.64.0.1}
derp:
  urls: []
  auto_update_enabled: false
  server:
    enabled: true
    region_id: 999
    region_code: lab
    ipv4: ${address}
    stun_listen_addr: ${address}:${stun_port}
    private_key_path: /var/lib/control/derp.key
