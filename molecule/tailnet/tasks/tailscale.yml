---
# Each may use tag:laptop, which the operator's own client may not. A device with that tag shows whose key it got.
- name: Add two clients to the stand-in
  ansible.builtin.uri:
    method: PUT
    url: "{{ lookup('env', 'LAB_CONTROL_URL') }}/admin/clients/{{ item.id }}"
    headers:
      Authorization: Bearer {{ admin.token | b64decode }}
    body_format: json
    body: "{{ item | combine({'scopes': ['auth_keys', 'devices:core'], 'tags': ['tag:laptop']}) }}"
  loop:
    - {id: branch-oauth, secret: right}
    - {id: branch-identity, audience: branch, subject: "system:serviceaccount:tailscale:meshwright"}
  no_log: true

- name: Supply half of an OAuth client
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {client_id: branch-oauth}}

- name: Add a Tailnet and a Connector
  kubernetes.core.k8s:
    definition:
      - apiVersion: tailscale.com/v1alpha1
        kind: Tailnet
        metadata: {name: branch}
        spec: {loginUrl: "{{ lookup('env', 'LAB_CONTROL_URL') }}", credentials: {secretName: branch}}
      - apiVersion: tailscale.com/v1alpha1
        kind: Connector
        metadata: {name: branch}
        spec: {tailnet: branch, hostnamePrefix: branch, tags: ["tag:laptop"], exitNode: true}

- name: The condition names what is missing
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: client_secret}

- name: Supply the rest
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {client_id: branch-oauth, client_secret: right}}

- name: Wait for the first device
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml
  vars: {target: connector/branch}

- name: Move to workload identity, with a wrong audience
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {client_id: branch-identity, audience: wrong}}

- name: The Tailnet says so
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: InvalidOAuth}

- name: Correct the audience
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {client_id: branch-identity, audience: branch}}

- name: Wait for the Tailnet
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: Ask for a second device
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    target: connector/branch
    patch: {spec: {replicas: 2}}

- name: Wait for it
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml
  vars: {target: connector/branch}

- name: Both have the tag
  ansible.builtin.assert:
    that: devices['branch-0'].tags == devices['branch-1'].tags == ['tag:laptop']
