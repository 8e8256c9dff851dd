---
- name: Fetch the page without a pause, and count the failures
  ansible.builtin.command:
    argv: "{{ in_pod + ['sh', '-c', 'exec >/tmp/fetches 2>&1; ' ~ fetch_until_stopped ~ ' &'] }}"
  vars:
    fetch_until_stopped: until [ -e /tmp/stop ]; do timeout 3 wget -q -O- http://wiki/ || echo failed; sleep 0.05; done
  changed_when: true

- name: Replace one of the router's pods
  ansible.builtin.command:
    argv: [kubectl, --namespace=netbird, delete, pod, "{{ router_pods[0].metadata.name }}"]
  changed_when: true

- name: The Service leads to the new pod too
  ansible.builtin.assert:
    that: slices[0].endpoints | map(attribute='addresses.0') | sort == router_pods | map(attribute='status.podIP', default='') | sort
  vars: {service: wiki}
  retries: 30
  delay: 1

- name: No fetch has failed
  ansible.builtin.command:
    argv: "{{ in_pod + ['sh', '-c', 'touch /tmp/stop; sort -u /tmp/fetches'] }}"
  register: fetches
  failed_when: fetches.stdout_lines != ['Hello from 100.80.0.10']
  changed_when: true
