---
- name: The status has the name and the port
  ansible.builtin.assert:
    that: subject.status.loadBalancer.ingress | default([]) == [address]
  vars:
    address: {hostname: shop.lab.ts.net, ports: [{port: 443, protocol: TCP}]}
  retries: 60
  delay: 1

- name: The default backend answers, with a certificate that the laptop verifies
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ site }}/", page: "{{ shop_page }}"}

- name: An Ingress whose only backend is missing says so
  ansible.builtin.import_tasks: ../../shared/tasks/warned.yml
  vars: {target: ingress/inside, text: late}

- name: That one has no device, and the one without a class is untouched
  ansible.builtin.assert:
    that:
      - devices | sort == ['laptop', 'shop']
      - lookup('live', 'ingress/classless').metadata.finalizers is undefined
      - lookup('live', 'ingress/classless').metadata.labels | list == ['scenario']

- name: The Ingress has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Ingress, object_name: shop}

- name: Note the pod
  ansible.builtin.set_fact:
    first_pod: "{{ shop_pods[0].metadata.uid }}"
