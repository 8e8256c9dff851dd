---
examples: "{{ playbook_dir }}/../../examples"
app_page: Hello from the cluster
backend_page: Hello from the backend
backend_url: http://10.50.0.10/
laptop_page: Hello from the laptop
store_page: Hello from the store
shop_page: Hello from the shop
on_headscale: "{{ lookup('env', 'LAB_CONTROL') == 'headscale' }}"
# These are read again at each use. They are not in tasks, where ansible-lint would run their lookups.
subject: "{{ lookup('live', target) }}"
warnings: "{{ lookup('live', 'events', '--field-selector=type=Warning,involvedObject.uid=' ~ subject.metadata.uid) }}"
admin: "{{ lookup('live', 'secret/control-admin', '--namespace=lab').data }}"
second_admin: "{{ lookup('live', 'secret/second-control-admin', '--namespace=lab').data }}"
devices: "{{ lookup('devices') }}"
hello: "{{ lookup('live', 'service/hello') }}"
hello_pods: "{{ lookup('children', 'pods', 'hello') }}"
office: "{{ lookup('live', 'connector/office') }}"
office_pods: "{{ lookup('children', 'pods', 'office') }}"
services_url: "{{ lookup('env', 'LAB_CONTROL_URL') }}/api/v2/tailnet/-/vip-services"
admin_headers: {Authorization: "Bearer {{ admin.token | b64decode }}"}
# Tailscale Services, by their names with svc:.
tailnet_services: "{{ lookup('tailnet_services', services_url, headers=admin_headers) }}"
