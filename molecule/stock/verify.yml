---
- name: Check the stock runner
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Wait for both
      ansible.builtin.include_tasks: ../shared/tasks/ready.yml
      loop: [service/hello, connector/office]
      loop_control: {loop_var: target}

    - name: The app answers on the tailnet
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://hello.lab.ts.net/", page: "{{ app_page }}"}

    - name: The backend answers through the route
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "{{ backend_url }}", page: "{{ backend_page }}"}

    - name: Replace the route
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: connector/office
        patch: {spec: {subnetRouter: {advertiseRoutes: [10.60.0.0/24]}}}

    - name: The control server has the edit, and the Connector says so
      ansible.builtin.assert:
        that:
          - devices.office.routes == ['10.60.0.0/24']
          - office.status.observedGeneration == 2
          - office.status.conditions[0].status == 'True'
      retries: 90
      delay: 1

    - name: The Connector has settled
      ansible.builtin.import_tasks: ../shared/tasks/quiet.yml
      vars: {kind: Connector, object_name: office}

    - name: No auth key is in the operator's log or files
      ansible.builtin.assert:
        that:
          - lookup('pipe', 'kubectl -n tailscale logs deployment/meshwright') is not search('[ht]skey-')
          - lookup('pipe', 'kubectl -n tailscale exec deployment/meshwright -- sh -c ' ~ search | quote) == 'none'
      vars:
        search: find /tmp -type f -exec cat {} + | grep -aoE '[ht]skey-' || echo none
