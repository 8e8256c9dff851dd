---
- name: Scale up, under a prefix and with a tag
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {replicas: 3, hostname: null, hostnamePrefix: gate, tags: ["tag:a"]}}

- name: Wait for the replicas
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: There are three devices, and the first pod has not restarted
  ansible.builtin.assert:
    that:
      - devices | sort == ['gate-0', 'gate-1', 'gate-2', 'laptop']
      - devices['gate-2'].tags == ['tag:a']
      - office.status.devices | map(attribute='hostname') | join(' ') is match('gate-0.* gate-1.* gate-2')
      - office_pods[0].metadata.uid == first_pod
  retries: 30
  delay: 1

- name: Scale down
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {replicas: 1}}

- name: Wait for the others to go
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: Only the first device and its Secret are left
  ansible.builtin.assert:
    that:
      - devices | sort == ['gate-0', 'laptop']
      - lookup('live', 'secrets', '--namespace=tailscale', '--selector=tailscale.com/managed') | length == 1
      - office_pods | map(attribute='metadata.uid') == [first_pod]
