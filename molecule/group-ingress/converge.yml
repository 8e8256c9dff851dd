---
- name: Add ingress groups and Ingresses
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Define a Tailscale Service as another cluster would, and one as an admin would
      ansible.builtin.uri:
        url: "{{ services_url }}/{{ item.name }}"
        method: PUT
        headers: "{{ admin_headers }}"
        body_format: json
        body: "{{ item | combine({'ports': ['tcp:443'], 'tags': ['tag:k8s']}) }}"
      loop:
        - name: svc:shared
          annotations: {tailscale.com/owner-references: '{"ownerRefs": [{"operatorID": "other-cluster"}]}'}
        - {name: "svc:manual", comment: Made by an admin}

    - name: Apply the example
      kubernetes.core.k8s:
        src: "{{ examples }}/group-ingress.yaml"

    - name: Add a group to move to
      ansible.builtin.import_tasks: ../shared/tasks/spare-group.yml
      vars: {group_type: ingress}

    - name: Claim both of those names
      kubernetes.core.k8s:
        template: ingresses.yaml.j2
      vars:
        claims: {shared: shared, manual: manual}
