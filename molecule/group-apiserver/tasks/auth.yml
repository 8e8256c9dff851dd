---
- name: Wait for the group
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: The status has the URL, and the Tailscale Service names the group as its owner
  ansible.builtin.assert:
    that:
      - subject.status.url == 'https://cluster.lab.ts.net'
      - true_conditions is superset(['ProxyGroupReady', 'KubeAPIServerProxyValid', 'KubeAPIServerProxyConfigured'])
      - tailnet_services['svc:cluster'].owners | map(attribute='resource.uid') | list == [subject.metadata.uid]
  vars:
    true_conditions: "{{ subject.status.conditions | selectattr('status', '==', 'True') | map(attribute='type') }}"
  retries: 30
  delay: 1

- name: The laptop acts under its own name, in the group that the policy grants
  ansible.builtin.import_tasks: kubectl.yml

- name: It may do what that group may
  ansible.builtin.import_tasks: kubectl.yml
  vars: {arguments: -n lab get pods --output=name, says: pod/client}

- name: It may do no more
  ansible.builtin.import_tasks: kubectl.yml
  vars: {arguments: -n default get secrets, says: 'User "laptop.lab.ts.net" cannot list'}

- name: The group has settled, and only reads its Tailscale Service
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: ProxyGroup, object_name: cluster, control_calls: 1}

- name: Rename it
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {kubeAPIServer: {hostname: production}}}

- name: The new name answers
  ansible.builtin.import_tasks: kubectl.yml
  vars: {host: production}

- name: Nothing is left of the old name
  ansible.builtin.assert:
    that:
      - subject.status.url | default('') == 'https://production.lab.ts.net'
      - "'svc:cluster' not in tailnet_services"
      - lookup('live', 'secrets', '--namespace=tailscale', '--field-selector=metadata.name=cluster.lab.ts.net') == []
  retries: 30
  delay: 1
