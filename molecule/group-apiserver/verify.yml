---
- name: Check API server proxies
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: proxygroup/cluster
    host: cluster
    arguments: auth whoami
    says: '(?s)Username +laptop\.lab\.ts\.net.*tailnet-readers'
    proxy_groups: "{{ lookup('live', 'proxygroups') | map(attribute='metadata.name') }}"
  tasks:
    - name: Auth mode
      ansible.builtin.import_tasks: tasks/auth.yml

    - name: The chart's group, in noauth mode
      ansible.builtin.import_tasks: tasks/noauth.yml
      vars: {target: proxygroup/tailscale-operator-api, host: tailscale-operator-api}
