---
- name: Ask for proxies in a namespace that enforces restricted
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Forbid privileges
      ansible.builtin.import_tasks: tasks/level.yml
      vars: {level: restricted}

    - name: Apply the examples
      ansible.builtin.command:
        argv: [kubectl, apply, -f, "{{ examples }}/userspace.yaml", -f, "{{ examples }}/app.yaml", -f, "{{ examples }}/pod-patch.yaml"]
      changed_when: true

    - name: Add a headless Service, and one that needs the kernel
      ansible.builtin.import_tasks: tasks/services.yml
      vars:
        specs:
          headless: {clusterIP: None, ports: [{port: 8080, targetPort: 80}]}
          datagrams: {ports: [{port: 53, protocol: UDP}]}
        classes: {datagrams: unprivileged}
