---
- name: Note the containers and the member's ports
  ansible.builtin.set_fact:
    first_containers: "{{ outbound_pods | map(attribute='status.containerStatuses.0.containerID') }}"
    first_ports: "{{ website_service.spec.ports }}"

- name: Add a replica
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    target: proxygroup/outbound
    patch: {spec: {replicas: 3}}

- name: It serves the member too
  ansible.builtin.assert:
    that: slice_sizes == [3, 3]
  retries: 60
  delay: 1

- name: Take it away again
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    target: proxygroup/outbound
    patch: {spec: {replicas: 2}}

- name: Its pod and its device are gone, and the others never restarted
  ansible.builtin.assert:
    that:
      - outbound_pods | map(attribute='status.containerStatuses.0.containerID') | list == first_containers
      - "'outbound-2' not in devices"
  retries: 60
  delay: 1
