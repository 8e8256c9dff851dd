---
- name: Turn on the redirect
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/http-redirect: "true"}}}

- name: Plain HTTP is sent on to HTTPS
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars:
    url: http://store.lab.ts.net/?a=b
    options: [--write-out, "%{http_code} %{redirect_url}"]
    page: 301 https://store.lab.ts.net/?a=b

- name: Turn on the HTTP endpoint as well
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/http-endpoint: enabled}}}

- name: Plain HTTP gets the page
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://store.lab.ts.net/"}

- name: The Tailscale Service and the status have both ports
  ansible.builtin.assert:
    that:
      - tailnet_services['svc:store'].ports | sort == ['tcp:443', 'tcp:80']
      - subject.status.loadBalancer.ingress | default([]) | map(attribute='ports') | flatten | map(attribute='port') | sort == [80, 443]
  retries: 30
  delay: 1

- name: The group has settled
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: ProxyGroup, object_name: inbound}

- name: So has the Ingress, which only reads its Tailscale Service
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Ingress, object_name: store, control_calls: 1}
