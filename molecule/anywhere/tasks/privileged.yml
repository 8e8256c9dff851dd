---
- name: Allow privileges
  ansible.builtin.import_tasks: level.yml
  vars: {level: privileged}

- name: Add a class for the node's network
  ansible.builtin.command:
    argv: [kubectl, apply, --filename=-]
    stdin: "{{ on_host | to_json }}"
  vars:
    on_host:
      apiVersion: tailscale.com/v1alpha1
      kind: ProxyClass
      metadata: {name: on-host}
      spec:
        tailscale: {userspace: true}
        statefulSet:
          podPatch:
            spec:
              hostNetwork: true
              # The lab's pods are IPv4 first, so this has the probe meet the form of address that IPv6-only ones get.
              containers: [{name: tailscale, env: [{name: TS_LOCAL_ADDR_PORT, value: "[::1]:9002"}]}]
  changed_when: true

- name: Add Services of each family, and one with no ports
  ansible.builtin.import_tasks: services.yml
  vars:
    specs:
      dual: {type: LoadBalancer, loadBalancerClass: tailscale, ipFamilyPolicy: RequireDualStack}
      six: {type: LoadBalancer, loadBalancerClass: tailscale, ipFamilies: [IPv6]}
      portless: {clusterIP: None, ports: []}
    classes: {dual: patched}

- name: Take a Service out of userspace mode
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    target: service/relayed
    patch: {metadata: {annotations: {tailscale.com/proxy-class: null}}}

- name: Wait for the proxies
  ansible.builtin.include_tasks: ../../shared/tasks/ready.yml
  vars: {target: "service/{{ item }}"}
  loop: [dual, six, portless, relayed]

# Only now, because each new pod changes the node's interfaces, which can break off a login there.
- name: Add two Services for the node's network
  ansible.builtin.import_tasks: services.yml
  vars:
    specs:
      left: {clusterIP: None}
      right: {clusterIP: None}
    classes: {left: on-host, right: on-host}

- name: The dual-stack and the IPv6-only Service answer
  ansible.builtin.import_tasks: addresses.yml
  vars: {balancers: [dual, six]}

- name: The others answer
  ansible.builtin.include_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://{{ item }}/", page: "{{ app_page }}"}
  loop: [portless, relayed]

- name: The proxy that left userspace mode relays nothing any more
  ansible.builtin.assert:
    that: relayed_state | dict2items | selectattr('key', 'match', '_serve_') | map(attribute='value') | map('b64decode') | list == ['{}']
