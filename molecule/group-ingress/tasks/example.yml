---
- name: Wait for the groups
  ansible.builtin.command: kubectl wait --for=condition=Ready --timeout=120s proxygroup/inbound proxygroup/spare
  changed_when: false

- name: Note the containers
  ansible.builtin.set_fact:
    first_containers: "{{ containers }}"

- name: The status has the name and the port
  ansible.builtin.assert:
    that: subject.status.loadBalancer.ingress | default([]) == [address]
  vars:
    address: {hostname: store.lab.ts.net, ports: [{port: 443, protocol: TCP}]}
  retries: 60
  delay: 1

- name: It answers, with a certificate that the laptop verifies
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml

- name: It is a Tailscale Service with one owner, and no device
  ansible.builtin.assert:
    that:
      - tailnet_services['svc:store'].ports == ['tcp:443']
      - tailnet_services['svc:store'].tags == ['tag:k8s']
      - tailnet_services['svc:store'].owners | length == 1
      - devices | sort == ['inbound-0', 'inbound-1', 'laptop', 'reserve-0']
