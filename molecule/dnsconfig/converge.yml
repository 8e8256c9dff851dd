---
- name: Add a name server, and proxies that it has records for
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Pods do not know the laptop's name yet
      ansible.builtin.import_tasks: ../shared/tasks/unreachable.yml
      vars: {from_pod: client, url: "http://laptop.lab.ts.net/"}

    - name: Apply the examples
      kubernetes.core.k8s:
        src: "{{ examples }}/{{ item }}.yaml"
      loop: [dnsconfig, egress]

    - name: Apply the example Ingress, forwarding cluster traffic
      kubernetes.core.k8s:
        definition: "{{ [shop[0] | combine(forwarding, recursive=true)] + shop[1:] }}"
      vars:
        shop: "{{ lookup('file', examples ~ '/ingress.yaml') | from_yaml_all | list }}"
        forwarding:
          metadata: {annotations: {tailscale.com/experimental-forward-cluster-traffic-via-ingress: "true"}}
