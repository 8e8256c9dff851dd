---
- name: Renew a certificate
  vars:
    show_certificate: tailscale --socket=/tmp/tailscaled.sock cert --cert-file=-
  block:
    - name: The second replica loads the first certificate into its cache
      ansible.builtin.command: kubectl -n tailscale exec inbound-1 -- {{ show_certificate }} store.lab.ts.net
      register: first_certificate
      retries: 30
      delay: 1
      changed_when: false

    # The lab's certificates last 2,160 hours.
    - name: The first replica renews it
      ansible.builtin.command:
        cmd: kubectl -n tailscale exec inbound-0 -- {{ show_certificate }} --min-validity=2200h store.lab.ts.net
      changed_when: true

    - name: The Secret has a new certificate
      ansible.builtin.assert:
        that: certificate | trim != first_certificate.stdout

    - name: Every replica comes to have it
      ansible.builtin.command: kubectl -n tailscale exec {{ item }} -- {{ show_certificate }} store.lab.ts.net
      loop: [inbound-1, inbound-0]
      register: held
      until: held.stdout == certificate | trim
      retries: 60
      delay: 1
      changed_when: false

    - name: The laptop verifies it
      ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
