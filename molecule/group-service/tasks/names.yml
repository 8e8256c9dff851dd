---
- name: Claim the Service's name on the other group, and the name of a device
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: Service
      metadata:
        name: "{{ item.name }}"
        namespace: default
        annotations: {tailscale.com/expose: "true", tailscale.com/proxy-group: spare, tailscale.com/hostname: "{{ item.host }}"}
      spec: {selector: {app: warehouse}, ports: [{port: 80}]}
  loop:
    - {name: wannabe, host: warehouse}
    - {name: impostor, host: laptop}

- name: The newer claim is told who has the name
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: service/wannabe, text: default/warehouse}

- name: The other is told which name is taken
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: service/impostor, text: laptop}

- name: Delete both
  ansible.builtin.command: kubectl delete service/wannabe service/impostor --timeout=60s
  changed_when: true

- name: The holder kept its Tailscale Service throughout
  ansible.builtin.assert:
    that:
      - tailnet_services['svc:warehouse'].addrs[0] == address
      - lookup('groups_with', 'svc:warehouse') == ['inbound']

- name: Rename it
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/hostname: depot}}}

- name: The new name answers
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://depot.lab.ts.net/"}

- name: Nothing is left of the old name
  ansible.builtin.assert:
    that:
      - tailnet_services | list == ['svc:depot']
      - lookup('groups_with', 'svc:warehouse') == []
  retries: 30
  delay: 1
