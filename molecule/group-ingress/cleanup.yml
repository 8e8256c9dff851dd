---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Delete the Ingresses, so that none defines a name again
      ansible.builtin.command: kubectl delete ingresses store shared manual upstart --ignore-not-found --timeout=180s
      changed_when: true

    - name: Delete the Tailscale Services that the scenario defined
      ansible.builtin.uri:
        url: "{{ services_url }}/{{ item }}"
        method: DELETE
        headers: "{{ admin_headers }}"
        status_code: [200, 404]
      loop: ["svc:shared", "svc:manual"]

    - name: Remove the rest
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [service/warehouse, deployment/warehouse, proxygroup/inbound, proxygroup/spare]
