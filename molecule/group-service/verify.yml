---
- name: Check a Service on a group
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: service/warehouse
    page: "{{ store_page }}"
    url: http://warehouse.lab.ts.net/
    laptop_peers: "{{ (lookup('pipe', 'kubectl -n lab exec laptop -- tailscale debug netmap') | from_json).Peers }}"
    spare_endpoints: "{{ lookup('live', 'proxygroup/spare').status.devices | default([]) | map(attribute='staticEndpoints', default=[]) }}"
  tasks:
    - name: Traffic
      ansible.builtin.import_tasks: tasks/traffic.yml

    - name: Names
      ansible.builtin.import_tasks: tasks/names.yml

    - name: Static endpoints
      ansible.builtin.import_tasks: tasks/static-endpoints.yml

    - name: Move to another group, to a proxy of its own, and back
      ansible.builtin.include_tasks: ../shared/tasks/move.yml
      vars:
        host: depot
        url: http://depot.lab.ts.net/
        other_devices: [laptop, inbound-0, inbound-1, reserve-0]
      loop: [spare, "", inbound]
      loop_control: {loop_var: group}

    - name: Deletion
      ansible.builtin.import_tasks: ../shared/tasks/group-first.yml
      vars: {url: "http://depot.lab.ts.net/"}

    - name: The member is told that its group is missing
      ansible.builtin.import_tasks: ../shared/tasks/unready.yml
      vars: {text: inbound}
