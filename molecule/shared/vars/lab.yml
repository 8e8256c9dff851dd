---
examples: "{{ playbook_dir }}/../../examples"
app_page: Hello from the cluster
backend_page: Hello from the backend
backend_url: http://10.50.0.10/
# These are read again at each use.
devices: "{{ lookup('devices') }}"
hello: "{{ lookup('live', 'service/hello') }}"
hello_pods: "{{ lookup('live', 'pods', '--namespace=tailscale', '--selector=tailscale.com/parent-resource=hello') }}"
office: "{{ lookup('live', 'connector/office') }}"
office_pods: "{{ lookup('live', 'pods', '--namespace=tailscale', '--selector=tailscale.com/parent-resource=office') }}"
