---
- name: Wait for the groups and the good members
  ansible.builtin.command:
    cmd: >-
      kubectl wait --for=condition=Ready --timeout=120s
      proxygroup/outbound proxygroup/spare service/website service/by-ipv4 service/by-ipv6
  changed_when: false

- name: The bad member is told
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: service/broken, text: tailscale.com/tailnet-ip}

- name: A pod reaches the laptop by name in both families, and by each address
  ansible.builtin.include_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://{{ item[0] }}.default/", options: ["{{ item[1] }}"]}
  loop: [[website, --ipv4], [website, --ipv6], [by-ipv4, --ipv4], [by-ipv6, --ipv6]]

- name: The laptop answers over UDP
  ansible.builtin.command: kubectl -n lab exec client -- nslookup -type=a -port=1053 udp.ts.net {{ udp_address }}
  register: answer
  until: "'192.0.2.1' in answer.stdout"
  retries: 10
  delay: 1
  changed_when: false

- name: Each family's slice has both replicas, which have passed their readiness gate
  ansible.builtin.assert:
    that:
      - website_slices | map(attribute='addressType') | sort == ['IPv4', 'IPv6']
      - slice_sizes == [2, 2]
      - outbound_pods | map(attribute='spec.readinessGates.0.conditionType') | list == [gate, gate]
      - pod_conditions | selectattr('type', '==', gate) | map(attribute='status') | list == ['True', 'True']
  vars:
    gate: tailscale.com/egress-services
    pod_conditions: "{{ outbound_pods | map(attribute='status.conditions') | flatten }}"
  retries: 30
  delay: 1

- name: The groups have their devices, a budget only with two replicas, and no port twice
  ansible.builtin.assert:
    that:
      - devices | sort == ['laptop', 'outbound-0', 'outbound-1', 'reserve-0']
      - devices['reserve-0'].tags == ['tag:a']
      - outbound.status.devices | map(attribute='tailnetIPs') | map('length') | list == [2, 2]
      - true_conditions is superset(['ProxyGroupReady', 'ProxyGroupAvailable'])
      - budgets == ['outbound']
      - ports | length == 5
      - ports | unique | length == 5
  vars:
    true_conditions: "{{ outbound.status.conditions | selectattr('status', '==', 'True') | map(attribute='type') }}"
    all_ports: "{{ member_services | map(attribute='spec.ports') | flatten }}"
    ports: "{{ all_ports | selectattr('port', 'in', [80, 1053]) | map(attribute='targetPort') }}"

- name: The group and a member have settled
  ansible.builtin.include_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: "{{ item[0] }}", object_name: "{{ item[1] }}"}
  loop: [[ProxyGroup, outbound], [Service, website]]
