---
- name: Wait for the examples
  ansible.builtin.command:
    argv: [kubectl, wait, --for=condition=Ready, --timeout=180s, "--namespace={{ item.key }}", "{{ item.value[0] }}", "{{ item.value[1] }}"]
  loop:
    - {key: netbird, value: [networkrouter/example, setupkey/example-builders]}
    - {key: netbird-example, value: [networkegress/wiki, networkresource/shop]}
  changed_when: false

- name: A pod reaches the host through the egress
  ansible.builtin.import_tasks: fetch.yml
  vars:
    service: wiki
    page: "{{ 'Hello from 100.80.0.10' if in_lab else '' }}"

- name: The account has each object once, and the router's pods as peers
  ansible.builtin.assert:
    that:
      - remote_networks | selectattr('description', 'defined') | selectattr('description', 'search', router.metadata.uid) | length == 1
      - (remote_networks | selectattr('id', '==', router.status.networkID) | first).routing_peers_count >= 2
      - remote_groups | selectattr('name', 'in', ['example-builders', 'example-shops']) | length == 2
      - remote_keys | selectattr('name', '==', 'example-builders') | map(attribute='state') == ['valid']
      - remote_resources | map(attribute='groups.0.name') == ['example-shops']
      - shop_records | map(attribute='content') == [shop.spec.clusterIP]

- name: Someone deletes the Service's record
  ansible.builtin.import_tasks: call.yml
  vars:
    method: DELETE
    path: api/dns/zones/{{ zone.id }}/records/{{ shop_records[0].id }}

- name: Have the operator look now, and not in 15 minutes
  ansible.builtin.command:
    cmd: kubectl --namespace=netbird-example annotate --overwrite networkresource/shop example.com/look=now
  changed_when: true

- name: The record is back
  ansible.builtin.assert:
    that: shop_records | map(attribute='content') == [shop.spec.clusterIP]
  retries: 30
  delay: 1
