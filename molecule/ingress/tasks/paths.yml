---
- name: Add paths, and parts that must be ignored
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch:
      spec:
        tls: [{hosts: [shop], secretName: unused}]
        rules:
          - host: shop
            http:
              paths:
                - {path: /numbered, pathType: Prefix, backend: {service: {name: pages, port: {number: 81}}}}
                - {path: /named, pathType: Prefix, backend: {service: {name: pages, port: {name: site}}}}
                - {path: /headless, pathType: Prefix, backend: {service: {name: headless, port: {number: 81}}}}
                - {path: /external, pathType: Prefix, backend: {service: {name: external, port: {number: 81}}}}
                - {path: /late, pathType: Prefix, backend: {service: {name: late, port: {number: 80}}}}
          - http:
              paths:
                - {path: /version, pathType: Prefix, backend: {service: {name: secure, port: {number: 443}}}}
                - {path: /livez, pathType: Prefix, backend: {service: {name: secure, port: {number: 444}}}}
                - {path: /readyz, pathType: Prefix, backend: {service: {name: secure, port: {number: 445}}}}
          - host: shop
          - host: elsewhere.example.com
            http:
              paths:
                - {path: /foreign, pathType: Prefix, backend: {service: {name: pages, port: {number: 81}}}}

- name: Each path reaches its backend
  ansible.builtin.include_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ site }}/{{ item.path }}", page: "{{ item.page }}"}
  loop:
    - {path: numbered, page: The numbered page}
    - {path: named, page: The named page}
    - {path: headless, page: The headless page}
    - {path: external, page: The external page}
    - {path: version, page: gitVersion}
    - {path: livez, page: ok}
    - {path: readyz, page: ok}

- name: The foreign host's path is not served
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ site }}/foreign", page: 404 Not Found, options: [--no-fail]}

- name: Events say what is ignored
  ansible.builtin.include_tasks: ../../shared/tasks/warned.yml
  loop: [secretName, elsewhere\.example\.com, 'rules\[2\]', late]
  loop_control: {loop_var: text}

- name: The late backend arrives
  ansible.builtin.import_tasks: late-backend.yml
  vars: {address: 10.96.0.201}

- name: Delete it
  ansible.builtin.command: kubectl delete service late
  changed_when: true

- name: It returns at another address
  ansible.builtin.import_tasks: late-backend.yml
  vars: {address: 10.96.0.202}
