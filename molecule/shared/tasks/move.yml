---
# An empty `group` gives the member a proxy of its own. `host` is its name on the tailnet, which an egress does not have.
- name: Move to {{ group or 'its own proxy' }}
  ansible.builtin.import_tasks: edit.yml
  vars:
    patch: {metadata: {annotations: "{{ {'tailscale.com/proxy-group': group or none} }}"}}

- name: Only that serves {{ target }}
  ansible.builtin.assert:
    that:
      - lookup('groups_with', host | default(target | basename)) == ([group] if group else [])
      - lookup('children', 'statefulsets', target | basename) | length == (0 if group else 1)
      - devices | reject('in', other_devices) | list | length == (0 if group else 1)
      - host is undefined or (host in devices) != (group is truthy)
      - host is undefined or ('svc:' ~ host in tailnet_services) == (group is truthy)
  retries: 60
  delay: 1

- name: It answers there
  ansible.builtin.import_tasks: fetch.yml
