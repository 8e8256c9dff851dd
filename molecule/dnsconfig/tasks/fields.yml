---
- name: Add a second DNSConfig
  kubernetes.core.k8s:
    definition: {apiVersion: tailscale.com/v1alpha1, kind: DNSConfig, metadata: {name: younger}, spec: {nameserver: {}}}

- name: It is refused
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: dnsconfig/younger, text: MultipleDNSConfigsPresent}

- name: Delete it
  ansible.builtin.command: kubectl delete dnsconfig younger --timeout=60s
  changed_when: true

- name: Ask for another address
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {nameserver: {service: {clusterIP: 10.96.0.53}}}}

- name: The condition names the field
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: clusterIP}

- name: The name server works on
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://laptop.lab.ts.net/", page: "{{ laptop_page }}"}

- name: Set the other fields too
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch:
      spec:
        nameserver:
          replicas: 2
          image: {repo: lab.test/tailscale/k8s-nameserver, tag: stable}
          pod:
            nodeSelector: {kubernetes.io/os: linux}
            tolerations: [{key: dedicated, operator: Exists}]
            imagePullSecrets: [{name: registry}]
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: Exists}]}]

- name: Delete the Service, as the condition asks
  ansible.builtin.command: kubectl -n tailscale delete service nameserver
  changed_when: true

- name: Wait for the edit
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: Every field has arrived
  ansible.builtin.assert:
    that:
      - address == '10.96.0.53'
      - "'forward . 10.96.0.53' in corefile"
      - nameserver.spec.replicas == 2
      - pod.containers[0].image == 'lab.test/tailscale/k8s-nameserver:stable'
      - pod | combine(subject.spec.nameserver.pod) == pod
  vars:
    pod: "{{ nameserver.spec.template.spec }}"

- name: Reload
  ansible.builtin.import_tasks: reload.yml

- name: The new address answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://laptop.lab.ts.net/", page: "{{ laptop_page }}"}

- name: Stop managing CoreDNS
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {coreDNS: {manage: false}}}

- name: The block goes
  ansible.builtin.assert:
    that: corefile is not search('meshwright|ts\.net')
  retries: 30
  delay: 1

- name: Note the Corefile
  ansible.builtin.set_fact:
    own_corefile: "{{ corefile }}"

- name: Reload
  ansible.builtin.import_tasks: reload.yml

- name: Pods no longer know the name
  ansible.builtin.import_tasks: ../../shared/tasks/unreachable.yml
  vars: {url: "http://laptop.lab.ts.net/"}

- name: Manage CoreDNS again
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {coreDNS: {manage: true}}}

- name: The block returns
  ansible.builtin.assert:
    that: "'# BEGIN meshwright' in corefile"
  retries: 30
  delay: 1
