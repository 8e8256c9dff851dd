---
- name: Name the laptop in another domain
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/tailnet-ip: null, tailscale.com/tailnet-fqdn: laptop.corp.test}}}

- name: Wait for the next pod
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: It has the new target
  ansible.builtin.assert:
    that: "'laptop.corp.test.' in lookup('children', 'pods', 'laptop')[0].spec.containers[0].env | to_json"
  retries: 60
  delay: 1

- name: The laptop answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://laptop.default/"}
