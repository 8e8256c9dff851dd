---
- name: Ask for Funnel on an exposed Service
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: Service
      metadata:
        name: pages
        namespace: default
        annotations: {tailscale.com/expose: "true", tailscale.com/funnel: "true"}

- name: The Ingress is not public
  ansible.builtin.import_tasks: funnel.yml
  vars: {device: shop, answer: 403 Forbidden}

- name: Turn on the redirect and Funnel
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/http-redirect: "true", tailscale.com/funnel: "true"}}}

- name: Plain HTTP is sent on to HTTPS
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars:
    url: http://shop.lab.ts.net/named?a=b
    options: [--write-out, "%{http_code} %{redirect_url}"]
    page: 301 https://shop.lab.ts.net/named?a=b

- name: The Ingress is public
  ansible.builtin.import_tasks: funnel.yml
  vars: {device: shop, answer: "{{ shop_page }}"}

- name: The Service got a warning
  ansible.builtin.import_tasks: ../../shared/tasks/warned.yml
  vars: {target: service/pages, text: tailscale.com/funnel}

- name: It is on the tailnet
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://default-pages.lab.ts.net:81/named", page: The named page}

- name: It is not public
  ansible.builtin.import_tasks: funnel.yml
  vars: {device: default-pages, answer: 403 Forbidden}

- name: Write a tag that is not valid
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/tags: "not a tag"}}}

- name: An event names the annotation
  ansible.builtin.import_tasks: ../../shared/tasks/warned.yml
  vars: {text: tailscale.com/tags}

- name: The proxy works on
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "{{ site }}/named", page: The named page}

- name: Take back the tag and Funnel
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/tags: null, tailscale.com/funnel: null}}}

- name: The Ingress is private again
  ansible.builtin.import_tasks: funnel.yml
  vars: {device: shop, answer: 403 Forbidden}

- name: It has settled, though parts of it are ignored
  ansible.builtin.import_tasks: ../../shared/tasks/quiet.yml
  vars: {kind: Ingress, object_name: shop}
