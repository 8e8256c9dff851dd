---
- name: Wait for the name server
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: The status and the Corefile have its address
  ansible.builtin.assert:
    that:
      - subject.status.nameserver.ip == address
      - corefile is search('(?s)# BEGIN meshwright.*forward . ' ~ address ~ '.*# END meshwright')
      - nameserver.spec.selector.matchLabels.app == 'nameserver'
      - nameserver.spec.template.spec.containers[0].ports | map(attribute='containerPort') | unique == [1053]

- name: Reload
  ansible.builtin.import_tasks: reload.yml

- name: A pod reaches the laptop by its MagicDNS name
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://laptop.lab.ts.net/", page: "{{ laptop_page }}"}

- name: It reaches the Ingress by its name too
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "https://shop.lab.ts.net/", page: "{{ shop_page }}"}

- name: The DNSConfig has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: DNSConfig, object_name: ts-dns}

- name: Delete the egress proxy's pod
  ansible.builtin.command: kubectl -n tailscale delete pod --selector=tailscale.com/parent-resource=laptop
  changed_when: true

- name: The name follows the next pod
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://laptop.lab.ts.net/", page: "{{ laptop_page }}"}

- name: Delete the Ingress
  ansible.builtin.command: kubectl delete ingress shop --wait=false
  changed_when: true

- name: Its name goes
  ansible.builtin.import_tasks: ../../shared/tasks/unreachable.yml
  vars: {url: "https://shop.lab.ts.net/"}

- name: So does its record
  ansible.builtin.assert:
    that: records | string is not search('shop')
  retries: 30
  delay: 1
