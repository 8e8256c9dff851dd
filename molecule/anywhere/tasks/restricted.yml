---
- name: A proxy that needs privileges shows that admission rejects it
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: service/hello, text: "spec.tailscale.userspace.*violates PodSecurity"}

- name: A UDP port is refused
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: service/datagrams, text: UDP port 53 needs the kernel}

- name: Wait for the unprivileged proxies
  ansible.builtin.include_tasks: ../../shared/tasks/ready.yml
  vars: {target: "{{ item }}"}
  loop: [service/relayed, service/headless, connector/branch]

- name: The Service answers
  ansible.builtin.import_tasks: addresses.yml
  vars: {balancers: [relayed]}

- name: The headless Service answers on its own port
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://headless:8080/", page: "{{ app_page }}"}

- name: The Connector carries traffic
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ backend_url }}", page: "{{ backend_page }}"}

- name: Note the pod
  ansible.builtin.set_fact:
    first_pod: "{{ relayed_pods[0].metadata.uid }}"

- name: Add a port
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    target: service/relayed
    patch: {spec: {ports: [{name: a, port: 80}, {name: b, port: 81, targetPort: 80}]}}

- name: The new port answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://relayed:81/", page: "{{ app_page }}"}

- name: That restarted nothing
  ansible.builtin.assert:
    that: relayed_pods[0].metadata.uid == first_pod
