---
- name: Check Ingresses
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: ingress/shop
    site: https://shop.lab.ts.net
    shop_pods: "{{ lookup('children', 'pods', 'shop') }}"
    inside_pod: "{{ lookup('children', 'pods', 'inside')[0] }}"
  tasks:
    - name: Headscale issues no certificates
      when: on_headscale
      block:
        - name: An event says so
          ansible.builtin.import_tasks: ../shared/tasks/warned.yml
          vars: {text: Headscale}

        - name: There is no device, no child and no address
          ansible.builtin.assert:
            that:
              - devices | list == ['laptop']
              - lookup('children', 'secrets,statefulsets', 'shop') == []
              - subject.status.loadBalancer == {}

    - name: Tailscale does
      when: not on_headscale
      block:
        - name: The example
          ansible.builtin.import_tasks: tasks/example.yml

        - name: Paths and backends
          ansible.builtin.import_tasks: tasks/paths.yml

        - name: Cluster traffic
          ansible.builtin.import_tasks: tasks/cluster-traffic.yml

        - name: Redirect and Funnel
          ansible.builtin.import_tasks: tasks/options.yml

        - name: No edit has restarted the pod
          ansible.builtin.assert:
            that:
              - shop_pods[0].metadata.uid == first_pod
              - shop_pods[0].status.containerStatuses[0].restartCount == 0

        - name: Hand the Ingress to another controller
          ansible.builtin.import_tasks: ../shared/tasks/edit.yml
          vars:
            patch: {spec: {ingressClassName: nginx}}

        - name: Nothing of ours is left on it, and the device is gone
          ansible.builtin.assert:
            that:
              - subject.metadata.finalizers is undefined
              - subject.metadata.labels is undefined
              - subject.status.loadBalancer == {}
              - "'shop' not in devices"
          retries: 60
          delay: 1
