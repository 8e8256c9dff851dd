---
- name: Check Ingresses on a group
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: ingress/store
    page: "{{ store_page }}"
    url: https://store.lab.ts.net/
    containers: "{{ lookup('children', 'pods', 'inbound') | map(attribute='status.containerStatuses.0.containerID') }}"
    certificates: "{{ lookup('live', 'secrets', '--namespace=tailscale', '--selector=tailscale.com/secret-type=certs') }}"
    certificate: "{{ lookup('live', 'secret/shared.lab.ts.net', '--namespace=tailscale').data['tls.crt'] | b64decode }}"
  tasks:
    - name: The example
      ansible.builtin.import_tasks: tasks/example.yml

    - name: Names that others have
      ansible.builtin.import_tasks: tasks/owners.yml

    - name: Port 80
      ansible.builtin.import_tasks: tasks/http.yml

    - name: No edit has restarted a pod
      ansible.builtin.assert:
        that: containers == first_containers

    - name: A renewal and a rename
      ansible.builtin.import_tasks: tasks/renewal.yml
      vars:
        show_certificate: tailscale --socket=/tmp/tailscaled.sock cert --cert-file=-

    - name: Move to another group, to a proxy of its own, and back
      ansible.builtin.include_tasks: ../shared/tasks/move.yml
      vars:
        host: market
        url: https://market.lab.ts.net/
        other_devices: [laptop, inbound-0, inbound-1, reserve-0]
      loop: [spare, "", inbound]
      loop_control: {loop_var: group}

    - name: Deletion
      ansible.builtin.import_tasks: ../shared/tasks/group-first.yml
      vars: {url: "https://market.lab.ts.net/"}

    - name: Delete the members
      ansible.builtin.command: kubectl delete --timeout=60s ingress/store ingress/shared ingress/manual service/warehouse
      changed_when: true

    - name: The control server has only what others made, as they made it
      ansible.builtin.assert:
        that:
          - tailnet_services | sort == ['svc:manual', 'svc:shared']
          - tailnet_services['svc:shared'].owners | map(attribute='operatorID') | list == ['other-cluster']
          - tailnet_services['svc:manual'].comment == 'Made by an admin'
