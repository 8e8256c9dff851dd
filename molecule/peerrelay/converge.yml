---
- name: Add the example relay, and an app to reach through it
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Apply the examples
      kubernetes.core.k8s:
        src: "{{ examples }}/{{ item }}.yaml"
      loop: [peerrelay, app]
