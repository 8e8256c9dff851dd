---
- name: The proxy reads what its sidecar wrote
  ansible.builtin.command:
    argv: [kubectl, -n, tailscale, exec, "{{ dual_pods[0].metadata.name }}", -c, tailscale, --, cat, /notes/hello]
  register: note
  failed_when: note.stdout != 'Hello from the sidecar'
  changed_when: false

- name: The patched proxy has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Service, object_name: dual}

- name: One proxy has the node's network, and the other says why it cannot
  ansible.builtin.assert:
    that:
      - crowded | selectattr('status.conditions.0.status', '==', 'True') | length == 1
      - crowded | map(attribute='status.conditions.0.message') | select('search', 'Unschedulable.*free ports') | length == 1
  retries: 60
  delay: 1

- name: That proxy finds its Service by the cluster's DNS
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars:
    url: "http://{{ (crowded | selectattr('status.conditions.0.status', '==', 'True') | first).metadata.name }}/"
    page: "{{ app_page }}"
