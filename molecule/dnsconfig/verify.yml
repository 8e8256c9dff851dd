---
- name: Check a DNSConfig
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: dnsconfig/ts-dns
    from_pod: client
    corefile: "{{ lookup('live', 'configmap/coredns', '--namespace=kube-system').data.Corefile }}"
    records: "{{ lookup('live', 'configmap/dnsrecords', '--namespace=tailscale').data['records.json'] }}"
    nameserver: "{{ lookup('live', 'deployment/nameserver', '--namespace=tailscale') }}"
    address: "{{ lookup('live', 'service/nameserver', '--namespace=tailscale').spec.clusterIP }}"
  tasks:
    - name: Names
      ansible.builtin.import_tasks: tasks/names.yml

    - name: Fields
      ansible.builtin.import_tasks: tasks/fields.yml

    - name: Delete the DNSConfig
      ansible.builtin.command: kubectl delete {{ target }} --timeout=60s
      changed_when: true

    - name: The Corefile is as it was, and the name server is gone
      ansible.builtin.assert:
        that:
          - corefile == own_corefile
          - lookup('children', 'deployments,services,serviceaccounts,configmaps', 'ts-dns') == []

    - name: Reload
      ansible.builtin.import_tasks: tasks/reload.yml

    - name: The cluster's own names still resolve
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://backend.lab/", page: "{{ backend_page }}"}
