---
- name: Apply the examples on the stock runner
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: The operator uses the stock runner
      ansible.builtin.assert:
        that: lookup('pipe', 'kubectl -n tailscale logs deployment/meshwright') is search('"runner". "stock"')
        fail_msg: Start the lab with `make lab-up RUNNER=stock`.

    - name: Apply the examples
      kubernetes.core.k8s:
        src: "{{ examples }}/{{ item }}.yaml"
      loop: [app, connector]
