---
- name: Add the example Ingress
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Apply the example
      kubernetes.core.k8s:
        src: "{{ examples }}/ingress.yaml"

    - name: Add more backends and Ingresses
      kubernetes.core.k8s:
        template: [backends.yaml.j2, ingresses.yaml.j2]
      when: not on_headscale
