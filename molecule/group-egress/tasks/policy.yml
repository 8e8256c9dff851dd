---
- name: Apply the example policy
  kubernetes.core.k8s:
    src: "{{ examples }}/group-policy.yaml"

- name: Wait for the policy
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml
  vars: {target: proxygrouppolicy/approved}

# The API server loads a policy within a second of its being written.
- name: Admission refuses another group by name, and takes the allowed one
  ansible.builtin.command:
    cmd: kubectl annotate --overwrite --dry-run=server service/website {{ item.change }}
  loop:
    - {change: tailscale.com/proxy-group=spare, says: "denied request.*spare"}
    - {change: tailscale.com/proxy-group=inbound, says: "denied request.*inbound"}
    - {change: example.com/team=platform, says: annotated}
  register: tried
  until: (tried.stdout ~ tried.stderr) is search(item.says)
  failed_when: (tried.stdout ~ tried.stderr) is not search(item.says)
  retries: 10
  delay: 1
  changed_when: false

- name: Delete the policy
  ansible.builtin.command: kubectl delete proxygrouppolicy/approved --timeout=60s
  changed_when: true

- name: Admission takes the other group again
  ansible.builtin.command: kubectl annotate --overwrite --dry-run=server service/website tailscale.com/proxy-group=spare
  retries: 10
  delay: 1
  changed_when: false
