---
- name: The Tailnet waits for its Secret
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: InvalidSecret}

- name: Its Connector waits for it
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {target: connector/partner-office, text: Tailnet.*partner}

- name: Supply the key, with the newline that a file has
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {api_key: "{{ api_key }}\n"}}

- name: Wait for all three
  ansible.builtin.command:
    cmd: kubectl wait --for=condition=Ready --timeout=180s tailnet/partner connector/partner-office connector/office
  changed_when: false

- name: Each laptop reaches the backend
  ansible.builtin.include_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ backend_url }}", page: "{{ backend_page }}"}
  loop: [laptop, second-laptop]
  loop_control: {loop_var: from_pod}

- name: Each device is on its own tailnet
  ansible.builtin.assert:
    that:
      - devices | sort == ['laptop', 'office']
      - second_devices | sort == ['partner-office', 'second-laptop']
      - lookup('live', 'connector/partner-office').status.hostname == 'partner-office.second.test'

- name: The Tailnet has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Tailnet, object_name: partner}

- name: So has its Connector
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Connector, object_name: partner-office}

- name: Change the key to a wrong one
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {api_key: wrong}}

- name: The Tailnet says so
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: InvalidOAuth}

- name: The Connector works on
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {from_pod: second-laptop, url: "{{ backend_url }}", page: "{{ backend_page }}"}

- name: Change it back
  ansible.builtin.import_tasks: secret.yml
  vars: {entries: {api_key: "{{ api_key }}"}}

- name: Wait for the Tailnet
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: A Connector cannot move to another tailnet
  ansible.builtin.import_tasks: ../../shared/tasks/rejected.yml
  vars:
    target: connector/partner-office
    patch: {spec: {tailnet: other}}
    text: tailnet

- name: Delete the Tailnet
  ansible.builtin.command: kubectl delete {{ target }} --wait=false
  changed_when: true

- name: It stays, and names its user
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: Connector.*partner-office}

- name: Delete the user
  ansible.builtin.command: kubectl delete connector/partner-office --timeout=60s
  changed_when: true

- name: The Tailnet goes, and only the second tailnet has lost a device
  ansible.builtin.assert:
    that:
      - lookup('live', 'tailnets') == []
      - second_devices | list == ['second-laptop']
      - devices | sort == ['laptop', 'office']
  retries: 60
  delay: 1
