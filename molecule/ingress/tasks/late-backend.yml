---
- name: Add the Service at {{ address }}
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: Service
      metadata: {name: late, namespace: default, labels: {scenario: ingress}}
      spec:
        clusterIP: "{{ address }}"
        selector: {app: pages}
        ports: [{port: 80, targetPort: web}]

- name: Its path is served
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ site }}/late", page: The late page}
