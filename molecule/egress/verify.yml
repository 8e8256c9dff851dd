---
- name: Check egress Services
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    from_pod: client
    page: "{{ laptop_page }}"
    ipv4_pod: "{{ lookup('children', 'pods', 'ipv4')[0] }}"
  tasks:
    - name: Wait for the proxies
      ansible.builtin.include_tasks: ../shared/tasks/ready.yml
      loop: [service/laptop, service/ipv4, service/ipv6]
      loop_control: {loop_var: target}

    - name: A pod reaches the laptop through each
      ansible.builtin.include_tasks: ../shared/tasks/fetch.yml
      loop: ["http://laptop.default/", "http://ipv4.default/", "http://ipv6.default/"]
      loop_control: {loop_var: url}

    - name: A placeholder is replaced, and the example's name is as it was written
      ansible.builtin.assert:
        that:
          - lookup('live', 'service/ipv4').spec.externalName == ipv4_pod.spec.subdomain ~ '.tailscale.svc.cluster.local'
          - lookup('live', 'service/laptop').spec.externalName == example.spec.externalName
      vars:
        example: "{{ lookup('file', examples ~ '/egress.yaml') | from_yaml }}"

    - name: The Service has settled
      ansible.builtin.import_tasks: ../shared/tasks/quiet.yml
      vars: {kind: Service, object_name: laptop}

    - name: Give it a second target
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: service/laptop
        patch: {metadata: {annotations: {tailscale.com/tailnet-ip: 100.64.0.99}}}

    - name: The condition names the annotation
      ansible.builtin.import_tasks: ../shared/tasks/unready.yml
      vars: {target: service/laptop, text: tailscale.com/tailnet-ip}

    - name: The proxy works on
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://laptop.default/"}

    - name: A name outside ts.net
      ansible.builtin.import_tasks: tasks/other-domain.yml
      vars: {target: service/laptop}
      when: on_headscale

    - name: A target behind a subnet router
      ansible.builtin.import_tasks: tasks/routed.yml
      vars: {target: service/ipv4}
