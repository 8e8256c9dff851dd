---
- name: Ask for a class before it exists
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Apply the example app, naming the class
      kubernetes.core.k8s:
        definition: "{{ app[0] | combine(choice, recursive=true) }}"
      vars:
        app: "{{ lookup('file', examples ~ '/app.yaml') | from_yaml_all }}"
        choice:
          metadata:
            labels: {tailscale.com/proxy-class: monitored}
            annotations: {tailscale.com/proxy-class: the-label-wins}

    - name: It waits, with no device
      ansible.builtin.assert:
        that:
          - hello.status | to_json is search('there is no ProxyClass ..monitored')
          - devices | list == ['laptop']
      retries: 60
      delay: 1

    - name: Apply the class, and a Connector whose route it can accept
      kubernetes.core.k8s:
        src: "{{ examples }}/{{ item }}.yaml"
      loop: [proxyclass, connector]
