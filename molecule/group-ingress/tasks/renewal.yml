---
- name: The second replica loads the first certificate into its cache
  ansible.builtin.command: kubectl -n tailscale exec inbound-1 -- {{ show_certificate }} shared.lab.ts.net
  register: first_certificate
  retries: 30
  delay: 1
  changed_when: false

# The lab's certificates last 2,160 hours.
- name: The first replica renews it
  ansible.builtin.command:
    cmd: kubectl -n tailscale exec inbound-0 -- {{ show_certificate }} --min-validity=2200h shared.lab.ts.net
  changed_when: true

- name: The Secret has a new certificate
  ansible.builtin.assert:
    that: certificate | trim != first_certificate.stdout

# A replica drains for 20 s before it restarts.
- name: Rename another Ingress meanwhile
  ansible.builtin.import_tasks: rename.yml

- name: Every replica comes to have the new certificate
  ansible.builtin.command: kubectl -n tailscale exec {{ item }} -- {{ show_certificate }} shared.lab.ts.net
  loop: [inbound-1, inbound-0]
  register: held
  until: held.stdout == certificate | trim
  retries: 60
  delay: 1
  changed_when: false

- name: The laptop verifies it
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "https://shared.lab.ts.net/"}
