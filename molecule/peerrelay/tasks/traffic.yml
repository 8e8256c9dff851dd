---
- name: The relay waits for its load balancer
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: EndpointsPending}

- name: Provide one with an address
  ansible.builtin.import_tasks: ../../shared/tasks/load-balancer.yml
  vars: {service: "{{ balancers[0].metadata.name }}", balancer: {ip: 198.51.100.10}}

- name: Wait for the relay and the app
  ansible.builtin.include_tasks: ../../shared/tasks/ready.yml
  loop: [peerrelay/relay, service/hello]
  loop_control: {loop_var: target}

- name: The status has the endpoint
  ansible.builtin.assert:
    that:
      - "endpoints == [{'replica': 0, 'address': '198.51.100.10', 'port': 41641}]"
      - devices['relay-0'].tags == ['tag:relay']

# The laptop then has the load balancer and DERP, and no other way.
- name: Block the laptop's direct paths to both pods
  ansible.builtin.command: "{{ on_laptop }} ip {{ '-6' if ':' in item.ip else '-4' }} rule add to {{ item.ip }} pref 77 type unreachable"
  loop: "{{ hello_pods[0].status.podIPs + relay_pods[0].status.podIPs }}"
  changed_when: true

- name: The laptop finds the app through the load balancer
  ansible.builtin.command: "{{ on_laptop }} tailscale ping --c=1 --timeout=2s --until-direct=false hello"
  register: pinged
  until: "'via peer-relay(198.51.100.10:41641' in pinged.stdout"
  retries: 60
  delay: 1
  changed_when: false

- name: Fetch the page between two readings of the laptop's counters
  ansible.builtin.command:
    cmd: "{{ on_laptop }} sh -ec 'tailscale metrics print; curl -sS -m 3 http://hello.lab.ts.net/; tailscale metrics print'"
  register: counted
  changed_when: false

- name: It came through the relay, and not through DERP
  ansible.builtin.assert:
    that:
      - app_page in counted.stdout
      - relayed[1] | int > relayed[0] | int + app_page | length
      - by_derp[1] == by_derp[0]
  vars:
    relayed: "{{ counted.stdout | regex_findall('inbound_bytes_total.path=.peer_relay_ipv4.. ([0-9]+)') }}"
    by_derp: "{{ counted.stdout | regex_findall('inbound_bytes_total.path=.derp.. ([0-9]+)') }}"

- name: The PeerRelay has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: PeerRelay, object_name: relay}
