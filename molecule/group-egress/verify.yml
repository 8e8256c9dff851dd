---
- name: Check egress groups
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    from_pod: client
    page: "{{ laptop_page }}"
    url: http://website.default/
    target: service/website
    outbound: "{{ lookup('live', 'proxygroup/outbound') }}"
    outbound_pods: "{{ lookup('children', 'pods', 'outbound') }}"
    website_service: "{{ lookup('children', 'services', 'website')[0] }}"
    website_slices: "{{ lookup('children', 'endpointslices', 'website') }}"
    slice_sizes: "{{ website_slices | map(attribute='endpoints') | map('default', [], true) | map('length') }}"
    udp_address: "{{ lookup('children', 'services', 'by-ipv4')[0].spec.clusterIP }}"
    member_services: "{{ lookup('live', 'services', '--namespace=tailscale', '--selector=tailscale.com/proxy-group=outbound') }}"
    budgets: "{{ lookup('live', 'poddisruptionbudgets', '--namespace=tailscale') | map(attribute='metadata.name') }}"
  tasks:
    - name: Traffic
      ansible.builtin.import_tasks: tasks/traffic.yml

    - name: Headscale has no Tailscale Services, so the other types are refused
      ansible.builtin.include_tasks: ../shared/tasks/unready.yml
      vars: {target: "proxygroup/{{ item }}", text: ProxyGroupInvalid}
      loop: [ingress, kube-apiserver]
      when: on_headscale

    - name: The name server gives the member's address for its target's name
      ansible.builtin.command:
        cmd: kubectl -n lab exec client -- nslookup -type=a laptop.lab.ts.net nameserver.tailscale
      register: answer
      until: website_service.spec.clusterIP in answer.stdout.split()
      retries: 30
      delay: 1
      changed_when: false
      when: not on_headscale

    - name: Replicas
      ansible.builtin.import_tasks: tasks/replicas.yml

    - name: Repair
      ansible.builtin.import_tasks: tasks/repair.yml

    - name: Move to another group, to a proxy of its own, and back
      ansible.builtin.include_tasks: ../shared/tasks/move.yml
      vars:
        other_devices: [laptop, outbound-0, outbound-1, reserve-0]
      loop: [spare, "", outbound]
      loop_control: {loop_var: group}

    - name: Policy
      ansible.builtin.import_tasks: tasks/policy.yml

    - name: Deletion
      ansible.builtin.import_tasks: ../shared/tasks/group-first.yml

    - name: The member is told that its group is missing
      ansible.builtin.import_tasks: ../shared/tasks/unready.yml
      vars: {text: outbound}
