---
- name: Make the laptop the only way to 10.70.0.1
  ansible.builtin.command:
    cmd: kubectl -n lab exec laptop -- sh -c 'ip address add 10.70.0.1/32 dev lo; tailscale set --advertise-routes=10.70.0.0/24'
  changed_when: true

- name: Aim at that address
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/ts-tailnet-target-ip: 10.70.0.1}}}

- name: The condition asks for a class that accepts routes
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: acceptRoutes}

- name: Name such a class
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/proxy-class: monitored}}}

- name: Wait for the next pod
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: It has the new target, and no metrics, whose port would lead to the target
  ansible.builtin.assert:
    that:
      - "'10.70.0.1' in container.env | map(attribute='value', default='')"
      - container.ports is undefined
  vars:
    container: "{{ ipv4_pod.spec.containers[0] }}"

- name: The address answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://ipv4.default/"}
