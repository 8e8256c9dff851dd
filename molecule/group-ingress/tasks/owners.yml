---
- name: The name shared with another cluster answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "https://shared.lab.ts.net/"}

- name: The claim on the admin's name is refused
  ansible.builtin.import_tasks: ../../shared/tasks/warned.yml
  vars: {target: ingress/manual, text: "svc:manual"}

- name: Claim the example's name a second time
  kubernetes.core.k8s:
    template: ingresses.yaml.j2
  vars:
    claims: {upstart: store}

- name: The newer claim is told who has the name
  ansible.builtin.import_tasks: ../../shared/tasks/warned.yml
  vars: {target: ingress/upstart, text: default/store}

- name: The shared name has both owners, and the refused claims got nothing
  ansible.builtin.assert:
    that:
      - tailnet_services['svc:shared'].owners | map(attribute='operatorID') | sort == ['other-cluster', our_id] | sort
      - tailnet_services['svc:manual'].owners == []
      - lookup('groups_with', 'manual') == []
      - lookup('live', 'ingress/manual', 'ingress/upstart') | map(attribute='status.loadBalancer') | list == [{}, {}]
      - subject.status.loadBalancer.ingress[0].hostname == 'store.lab.ts.net'
  vars:
    our_id: "{{ tailnet_services['svc:store'].owners[0].operatorID }}"
