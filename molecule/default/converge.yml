---
- name: Expose the example app
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Apply the example
      kubernetes.core.k8s:
        src: "{{ examples }}/app.yaml"

    - name: Give it a second name, as an ExternalName Service with annotations as people type them
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Service
          metadata:
            name: alias
            namespace: default
            annotations:
              tailscale.com/expose: "True"
              tailscale.com/hostname: Alias.
              tailscale.com/tags: "tag:a, tag:b "
          spec:
            type: ExternalName
            externalName: hello.default.svc.cluster.local
