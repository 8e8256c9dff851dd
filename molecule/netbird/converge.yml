---
- name: Apply NetBird's examples
  hosts: localhost
  vars_files: [../shared/vars/lab.yml, vars/netbird.yml]
  tasks:
    - name: Note what the account holds already
      ansible.builtin.copy:
        content: "{{ remote_ids | to_json }}"
        dest: "{{ ids_file }}"
        mode: "0600"

    - name: Limit the rate, and lose the reply to the first create of each sort
      ansible.builtin.import_tasks: tasks/call.yml
      vars:
        method: PUT
        path: admin/faults
        body:
          errors:
            - {match: GET /api/dns/zones, status: 429, times: 2}
            - {match: POST /api/groups, after: true}
            - {match: /resources, status: 429}
            - {match: POST /api/networks, after: true}
            - {match: POST /api/setup-keys, after: true}
            - {match: POST /api/dns/zones, after: true}
      when: in_lab

    - name: Apply the examples, with the account's zone and host
      ansible.builtin.command:
        cmd: kubectl apply --filename=-
        stdin: "{{ example_text | replace('hostname: wiki.corp.example', host_line) | replace('name: corp.example', zone_line) }}"
      vars:
        host_line: "hostname: {{ wiki_host | to_json }}"
        zone_line: "name: {{ zone_name | to_json }}"
      changed_when: true

    - name: Add the cases that need the lab's network
      ansible.builtin.command:
        cmd: kubectl apply --filename=-
        stdin: "{{ lab_objects }}"
      changed_when: true
      when: in_lab
