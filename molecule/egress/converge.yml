---
- name: Add egress Services
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    addresses: "{{ lookup('pipe', 'kubectl -n lab exec laptop -- tailscale ip').split() }}"
  tasks:
    - name: Apply the example, and a class that accepts routes
      kubernetes.core.k8s:
        src: "{{ examples }}/{{ item }}.yaml"
      loop: [egress, proxyclass]

    - name: Add one for each of the laptop's addresses, in the two spellings
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Service
          metadata: {name: "{{ item.name }}", namespace: default, annotations: "{{ item.annotations }}"}
          spec: {type: ExternalName, externalName: placeholder}
      loop:
        - {name: ipv4, annotations: {tailscale.com/ts-tailnet-target-ip: "{{ addresses[0] }}"}}
        - {name: ipv6, annotations: {tailscale.com/tailnet-ip: "{{ addresses[1] }}"}}
