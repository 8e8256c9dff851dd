---
- name: Check a PeerRelay
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: peerrelay/relay
    endpoints: "{{ subject.status.endpoints | default([]) }}"
    relay_pods: "{{ lookup('children', 'pods', 'relay') }}"
    balancers: "{{ lookup('children', 'services', 'relay') | selectattr('spec.type', '==', 'LoadBalancer') }}"
    on_laptop: kubectl -n lab exec laptop --
  tasks:
    - name: Traffic
      ansible.builtin.import_tasks: tasks/traffic.yml

    - name: Replicas
      ansible.builtin.import_tasks: tasks/replicas.yml
