---
- name: Note the pod
  ansible.builtin.set_fact:
    first_pod: "{{ relay_pods[0].metadata.uid }}"

- name: Write an annotation that is not valid
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {service: {annotations: {"not a key": x}}}}

- name: The condition names the field
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: service.annotations}

- name: The relay works on
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
  vars: {url: "http://hello.lab.ts.net/", page: "{{ app_page }}"}

- name: Scale up, with Elastic IPs and an annotation
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch:
      spec:
        replicas: 2
        service: {annotations: {"not a key": null, example.com/team: platform}}
        aws:
          elasticIPs:
            - {allocationID: eipalloc-0a, subnetID: subnet-0a}
            - {allocationID: eipalloc-0b, subnetID: subnet-0b}

- name: There cannot be more replicas than Elastic IPs
  ansible.builtin.import_tasks: ../../shared/tasks/rejected.yml
  vars:
    patch: {spec: {replicas: 3}}
    text: aws.elasticIPs

- name: The second replica waits for its load balancer
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: EndpointsPending}

- name: Provide one with a host name, for which the Service's own serves
  ansible.builtin.import_tasks: ../../shared/tasks/load-balancer.yml
  vars:
    service: "{{ balancers[1].metadata.name }}"
    balancer: {hostname: "{{ service }}.tailscale.svc.cluster.local"}

- name: Wait for the second replica
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: Each replica has its endpoint, its Elastic IP and its device
  ansible.builtin.assert:
    that:
      - endpoints | map(attribute='address') == ['198.51.100.10', balancers[1].spec.clusterIP]
      - annotations[0][aws ~ 'eip-allocations'] == 'eipalloc-0a'
      - annotations[1][aws ~ 'eip-allocations'] == 'eipalloc-0b'
      - annotations[1][aws ~ 'subnets'] == 'subnet-0b'
      - annotations[0]['example.com/team'] == 'platform'
      - devices | sort == ['hello', 'laptop', 'relay-0', 'relay-1']
      - balancers[1].spec.clusterIP ~ ':41641' in lookup('pipe', second_tailscale ~ ' debug prefs')
  vars:
    annotations: "{{ balancers | map(attribute='metadata.annotations') }}"
    aws: service.beta.kubernetes.io/aws-load-balancer-
    second_tailscale: kubectl -n tailscale exec {{ relay_pods[1].metadata.name }} -- tailscale --socket=/tmp/tailscaled.sock

- name: Scale down
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {replicas: 1}}

- name: Only the first replica is left, in its first pod
  ansible.builtin.assert:
    that:
      - devices | sort == ['hello', 'laptop', 'relay-0']
      - endpoints | map(attribute='replica') == [0]
      - balancers | length == 1
      - relay_pods | map(attribute='metadata.uid') == [first_pod]
  retries: 60
  delay: 1
