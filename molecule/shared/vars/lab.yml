---
examples: "{{ playbook_dir }}/../../examples"
app_page: Hello from the cluster
backend_page: Hello from the backend
backend_url: http://10.50.0.10/
laptop_page: Hello from the laptop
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
