---
- name: Targets of both families answer, and so does a router of the same name elsewhere
  ansible.builtin.include_tasks: fetch.yml
  vars: {service: "{{ item.key }}", page: "Hello from {{ item.value }}"}
  loop: "{{ {'ipv4': '100.80.0.10', 'ipv6': 'fd00:80::b', 'second': '100.80.0.11'} | dict2items }}"

- name: Each Service leads to the pods of its own router alone
  ansible.builtin.assert:
    that: slices[0].endpoints | map(attribute='addresses.0') | sort == pods | map(attribute='status.podIP') | sort
  vars:
    pods: "{{ second_pods if service == 'second' else router_pods }}"
  loop: [ipv4, second]
  loop_control: {loop_var: service}

- name: Without an egress, a pod does not reach the network
  ansible.builtin.command:
    argv: "{{ in_pod + ['timeout', '1', 'wget', '-q', '-O-', 'http://100.80.0.10/'] }}"
  register: direct
  # It is refused, or runs out of time.
  failed_when: direct.rc not in (1, 143)
  changed_when: false

- name: Open a connection, and leave it idle
  ansible.builtin.command:
    argv: "{{ in_pod + ['timeout', '20', 'sh', '-c', lookup('file', 'held-open.sh'), 'sh', 'ipv4'] }}"
  changed_when: true

- name: A name that does not resolve is reported
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: networkegress/late, text: Unresolved}

- name: Give the name an address
  ansible.builtin.import_tasks: call.yml
  vars:
    method: POST
    path: api/dns/zones/{{ zone.id }}/records
    body: {name: late.corp.example, type: AAAA, content: "fd00:80::a", ttl: 300}

- name: Note where its record is
  ansible.builtin.set_fact:
    late_record: api/dns/zones/{{ zone.id }}/records/{{ called.json.id }}

- name: The egress finds it
  ansible.builtin.import_tasks: fetch.yml
  vars: {service: late, page: "Hello from fd00:80::a"}

- name: Move the name to loopback
  ansible.builtin.import_tasks: call.yml
  vars:
    method: PUT
    path: "{{ late_record }}"
    body: {name: late.corp.example, type: A, content: 127.0.0.1, ttl: 300}

- name: Give the open connection's egress another target
  ansible.builtin.command:
    argv: [kubectl, --namespace=netbird-example, patch, networkegress/ipv4, --type=merge, "--patch={{ patch | to_json }}"]
  vars:
    patch: {spec: {target: {ip: {address: 100.80.0.11}}}}
  changed_when: true

- name: New connections go there
  ansible.builtin.import_tasks: fetch.yml
  vars: {service: ipv4, page: Hello from 100.80.0.11}

- name: The open connection works on, and gets the reply to its half-close
  ansible.builtin.command:
    argv: "{{ in_pod + ['sh', '-c', 'touch /tmp/go; cat /tmp/held'] }}"
  register: held
  until: held.stdout_lines == ['before', 'after', 'Goodbye']
  retries: 20
  delay: 1
  changed_when: true

- name: The name on loopback is refused
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: networkegress/late, text: ForbiddenTarget}

- name: Delete its record
  ansible.builtin.import_tasks: call.yml
  vars: {method: DELETE, path: "{{ late_record }}"}

- name: No container has restarted for any of this
  ansible.builtin.assert:
    that: router_pods | map(attribute='status.containerStatuses') | flatten | map(attribute='restartCount') == [0, 0, 0, 0]
