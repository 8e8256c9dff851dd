---
- name: Add a node with a public address, and a class that selects it
  kubernetes.core.k8s:
    src: "{{ playbook_dir }}/files/edge.yaml"

- name: Give a group that class
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    target: proxygroup/spare
    patch: {spec: {proxyClass: edge}}

- name: The status has the endpoint, and the laptop learns it
  ansible.builtin.assert:
    that:
      - spare_endpoints == [['198.51.100.20:31667']]
      - "'198.51.100.20:31667' in laptop_peers | map(attribute='Endpoints', default=[]) | flatten"
  retries: 60
  delay: 1

- name: The node port leads to the port on which the replica listens
  ansible.builtin.command: kubectl -n tailscale exec spare-0 -- netstat -lun
  register: listening
  until: >-
    lookup('live', 'service/spare-0-nodeport', '--namespace=tailscale').spec.ports
    | selectattr('nodePort', '==', 31667) | selectattr('protocol', '==', 'UDP')
    | map(attribute='targetPort') | map('string') | select('in', listening.stdout) | list | length == 1
  retries: 30
  delay: 1
  changed_when: false
