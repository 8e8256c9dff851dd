---
- name: Wait for the Connector
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: The backend answers through the route
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ backend_url }}", page: "{{ backend_page }}"}

- name: The status and the columns describe it
  ansible.builtin.assert:
    that:
      - office.status.hostname == 'office.lab.ts.net'
      - office.status.tailnetIPs | length == 2
      - "office.status.devices == [{'hostname': 'office.lab.ts.net', 'tailnetIPs': office.status.tailnetIPs}]"
      - lookup('pipe', 'kubectl get cn --no-headers').split()[:5] == columns
  vars:
    columns: [office, 10.50.0.0/24, "false", "false", ConnectorCreated]

- name: The Connector has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Connector, object_name: office}

- name: Note the pod
  ansible.builtin.set_fact:
    first_pod: "{{ office_pods[0].metadata.uid }}"

- name: Add a route with host bits
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {subnetRouter: {advertiseRoutes: [10.50.0.0/24, 10.60.0.9/24]}}}

- name: The condition names the masked form, and the device is as it was
  ansible.builtin.assert:
    that:
      - "'write 10.60.0.0/24' in office.status.conditions[0].message"
      - devices.office.routes == ['10.50.0.0/24']
  retries: 60
  delay: 1

- name: Replace the routes
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {subnetRouter: {advertiseRoutes: [10.60.0.0/24, "fd00:60::/64"]}}}

- name: Wait for the edit
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: The control server has the edit, and the pod has not restarted
  ansible.builtin.assert:
    that:
      - devices.office.routes == ['10.60.0.0/24', 'fd00:60::/64']
      - office_pods[0].metadata.uid == first_pod
      - office_pods[0].status.containerStatuses[0].restartCount == 0
  retries: 30
  delay: 1

- name: The old route is withdrawn
  ansible.builtin.import_tasks: ../../shared/tasks/unreachable.yml
  vars: {url: "{{ backend_url }}"}
