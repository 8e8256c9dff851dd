---
- name: Add API server proxies
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Ask the chart for a proxy in noauth mode
      ansible.builtin.import_tasks: tasks/helm-mode.yml
      vars: {mode: noauth}

    - name: Apply the example, in auth mode
      kubernetes.core.k8s:
        src: "{{ examples }}/group-apiserver.yaml"

    - name: Give the laptop kubectl
      ansible.builtin.shell:
        cmd: kubectl -n lab exec --stdin laptop -- sh -c 'cat > /tmp/kubectl && chmod +x /tmp/kubectl' < "$(command -v kubectl)"
      changed_when: true
