---
- name: Check that proxies run anywhere
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    relayed_pods: "{{ lookup('children', 'pods', 'relayed') }}"
    relayed_state: "{{ lookup('children', 'secrets', 'relayed')[0].data }}"
    dual_pods: "{{ lookup('children', 'pods', 'dual') }}"
    crowded: "{{ lookup('live', 'services', 'left', 'right') }}"
    published: "{{ query('live', 'services', *balancers) | flatten | map(attribute='status.loadBalancer.ingress') | flatten }}"
    addresses: "{{ published | selectattr('ip', 'defined') | map(attribute='ip') | list }}"
  tasks:
    - name: Check what runs without privileges
      ansible.builtin.import_tasks: tasks/restricted.yml

    - name: Check what runs with them
      ansible.builtin.import_tasks: tasks/privileged.yml

    - name: Check the pod patches
      ansible.builtin.import_tasks: tasks/patches.yml

    - name: The proxy that was rejected has come up by itself
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://hello/", page: "{{ app_page }}"}
