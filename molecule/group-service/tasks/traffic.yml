---
- name: Wait for the groups and the Service
  ansible.builtin.command: kubectl wait --for=condition=Ready --timeout=120s proxygroup/inbound proxygroup/spare {{ target }}
  changed_when: false

- name: It answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml

- name: Note its address
  ansible.builtin.set_fact:
    address: "{{ tailnet_services['svc:warehouse'].addrs[0] }}"

- name: The status has the name and that address, which a replica advertises
  ansible.builtin.assert:
    that:
      - subject.status.loadBalancer.ingress | map(attribute='hostname', default='') | select | list == ['warehouse.lab.ts.net']
      - subject.status.loadBalancer.ingress | map(attribute='ip', default='') | select | list == [address]
      - tailnet_services['svc:warehouse'].owners | length == 1
      - address ~ '/32' in laptop_peers | map(attribute='AllowedIPs') | flatten

- name: The Service has settled, and only reads its Tailscale Service
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Service, object_name: warehouse, control_calls: 1}

- name: Take its backend away
  ansible.builtin.command: kubectl scale deployment/warehouse --replicas=0
  changed_when: true

- name: No replica advertises it, so that another cluster could take over
  ansible.builtin.assert:
    that: address ~ '/32' not in laptop_peers | map(attribute='AllowedIPs') | flatten
  retries: 60
  delay: 1

- name: Delete the group's configuration, and bring the backend back
  ansible.builtin.command:
    cmd: kubectl {{ item }}
  loop:
    - -n tailscale delete configmap/inbound-ingress-config
    - scale deployment/warehouse --replicas=1
  changed_when: true

- name: It answers at the same address
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://{{ address }}/"}

- name: The configuration is back
  ansible.builtin.assert:
    that: lookup('groups_with', 'svc:warehouse') == ['inbound']
  retries: 30
  delay: 1
