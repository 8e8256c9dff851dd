---
- name: Add the example Recorder
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Apply the example
      kubernetes.core.k8s:
        src: "{{ examples }}/recorder.yaml"
