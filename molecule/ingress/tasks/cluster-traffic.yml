---
- name: With its backend, the waiting Ingress gets the default name
  ansible.builtin.assert:
    that: lookup('live', 'ingress/inside').status | to_json is search('default-inside-ingress.lab.ts.net')
  retries: 60
  delay: 1

- name: A pod that is on no tailnet reaches it at the proxy's pod address
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars:
    from_pod: client
    url: https://default-inside-ingress.lab.ts.net/late
    options: [--connect-to, "::{{ inside_pod.status.podIP }}:"]
    page: The late page

- name: Only that pod would fail the restricted standard
  ansible.builtin.command:
    cmd: kubectl label --dry-run=server --overwrite namespace tailscale pod-security.kubernetes.io/enforce=restricted
  register: labelled
  failed_when: "labelled.stderr | regex_findall('Warning: (ts-.*?):') != [inside_pod.metadata.name]"
  changed_when: false
