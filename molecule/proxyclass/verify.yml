---
- name: Check a ProxyClass
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    in_proxy: kubectl -n tailscale exec {{ hello_pods[0].metadata.name }} -c tailscale --
    metrics_services: "{{ lookup('live', 'services', '--namespace=tailscale', '--selector=tailscale.com/metrics-target') }}"
  tasks:
    - name: Wait for the proxy
      ansible.builtin.import_tasks: ../shared/tasks/ready.yml
      vars: {target: service/hello}

    - name: The class is ready, and has shaped the pod
      ansible.builtin.assert:
        that:
          - lookup('live', 'proxyclass/monitored').status.conditions[0].reason == 'ProxyClassValid'
          - hello_pods[0].metadata.labels.team == 'platform'
          - hello_pods[0].spec.containers[0].resources.limits.memory == '256Mi'

    - name: The metrics Service answers
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://{{ metrics_services[0].spec.clusterIP }}:9002/metrics", page: tailscaled_inbound_bytes_total}

    - name: The debug metrics answer
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://{{ hello_pods[0].status.podIP }}:9001/debug/metrics", page: magicsock_}

    - name: The proxy has accepted the Connector's route
      ansible.builtin.assert:
        that: "'10.50.0.0/24' in lookup('pipe', in_proxy ~ ' ip route show table 52')"
      retries: 60
      delay: 1

    - name: The Service has settled
      ansible.builtin.import_tasks: ../shared/tasks/quiet.yml
      vars: {kind: Service, object_name: hello}

    - name: Note the pod and the device
      ansible.builtin.set_fact:
        first_pod: "{{ hello_pods[0].metadata.uid }}"
        first_device: "{{ devices.hello.id }}"

    - name: Stop accepting routes, in the other spelling
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: proxyclass/monitored
        patch: {spec: {tailscale: null, tailscaledConfig: {acceptRoutes: "false"}}}

    - name: The same pod drops the route
      ansible.builtin.assert:
        that:
          - "'10.50.0.0/24' not in lookup('pipe', in_proxy ~ ' ip route show table 52')"
          - hello_pods[0].metadata.uid == first_pod
      retries: 60
      delay: 1

    - name: Name an image that does not exist
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: proxyclass/monitored
        patch: {spec: {statefulSet: {pod: {tailscaleContainer: {image: "tailscale/tailscale:missing"}}}}}

    - name: The Service says why its pod cannot run
      ansible.builtin.assert:
        that: hello.status.conditions[0].message is search('ErrImagePull|ImagePullBackOff')
      retries: 60
      delay: 1

    - name: Correct the image, and turn metrics off
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: proxyclass/monitored
        patch: {spec: {metrics: null, statefulSet: {pod: {tailscaleContainer: {image: null}}}}}

    - name: Wait for the next pod
      ansible.builtin.import_tasks: ../shared/tasks/ready.yml
      vars: {target: service/hello}

    - name: It is the same device, without metrics
      ansible.builtin.assert:
        that:
          - devices.hello.id == first_device
          - hello_pods[0].spec.containers[0].ports is undefined
          - metrics_services == []
