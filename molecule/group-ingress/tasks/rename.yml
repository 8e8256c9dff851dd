---
- name: Rename the Ingress
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {tls: [{hosts: [market]}]}}

- name: The new name answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "https://market.lab.ts.net/"}

- name: The waiting claim gets the old name
  ansible.builtin.assert:
    that: lookup('live', 'ingress/upstart').status.loadBalancer.ingress | default([]) | map(attribute='hostname') | list == [old]
  vars: {old: store.lab.ts.net}
  retries: 60
  delay: 1

- name: Delete that claim
  ansible.builtin.command: kubectl delete ingress/upstart --timeout=60s
  changed_when: true

- name: Nothing is left of the old name
  ansible.builtin.assert:
    that:
      - "'svc:store' not in tailnet_services"
      - lookup('groups_with', 'svc:store') == []
      - certificates | map(attribute='metadata.name') | sort == ['market.lab.ts.net', 'shared.lab.ts.net']
  retries: 30
  delay: 1
