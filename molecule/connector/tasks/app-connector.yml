---
- name: Add an app connector
  kubernetes.core.k8s:
    definition:
      apiVersion: tailscale.com/v1alpha1
      kind: Connector
      metadata: {name: apps}
      spec:
        appConnector:
          routes: [10.50.0.0/24]

- name: Headscale has none, so there is a condition and no device
  ansible.builtin.assert:
    that:
      - lookup('live', 'connector/apps') | to_json is search('Headscale has no app connectors')
      - "'apps-connector' not in devices"
  when: on_headscale
  retries: 60
  delay: 1

- name: On Tailscale it carries traffic
  when: not on_headscale
  block:
    - name: Wait for the app connector
      ansible.builtin.import_tasks: ../../shared/tasks/ready.yml
      vars: {target: connector/apps}

    - name: The status says what it is
      ansible.builtin.assert:
        that: lookup('live', 'connector/apps').status.isAppConnector

    - name: The backend answers through its route
      ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
      vars: {url: "{{ backend_url }}", page: "{{ backend_page }}"}
