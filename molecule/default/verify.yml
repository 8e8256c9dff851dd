---
- name: Check exposed Services
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Wait for the proxy
      ansible.builtin.import_tasks: ../shared/tasks/ready.yml
      vars: {target: service/hello}

    - name: The app answers on the tailnet
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://hello.lab.ts.net/", page: "{{ app_page }}"}

    - name: The ExternalName Service answers too
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://alias.lab.ts.net/", page: "{{ app_page }}"}

    - name: Each device has its tags
      ansible.builtin.assert:
        that:
          - devices.hello.tags == ['tag:k8s']
          - devices.alias.tags == ['tag:a', 'tag:b']

    - name: Delete the ExternalName Service
      kubernetes.core.k8s: {state: absent, kind: Service, namespace: default, name: alias, wait: true, wait_sleep: 1}

    - name: The Service has settled
      ansible.builtin.import_tasks: ../shared/tasks/quiet.yml
      vars: {kind: Service, object_name: hello}

    - name: Note the pod and the device
      ansible.builtin.set_fact:
        first_pod: "{{ hello_pods[0].metadata.uid }}"
        first_device: "{{ devices.hello.id }}"

    - name: Move to the load balancer class
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: service/hello
        patch:
          metadata: {annotations: {tailscale.com/expose: null}}
          spec: {type: LoadBalancer, loadBalancerClass: tailscale}

    - name: The load balancer status has the name and the IPv4 address
      ansible.builtin.assert:
        that:
          - hello.status.loadBalancer.ingress | default([]) | length == 2
          - hello.status.loadBalancer.ingress[0].hostname == 'hello.lab.ts.net'
          - hello.status.loadBalancer.ingress[1].ip is match('100\.')
      retries: 60
      delay: 1

    - name: The load balancer has settled
      ansible.builtin.import_tasks: ../shared/tasks/quiet.yml
      vars: {kind: Service, object_name: hello}

    - name: Move back, with a hostname that is not valid
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: service/hello
        patch:
          metadata: {annotations: {tailscale.com/expose: "true", tailscale.com/hostname: not_valid}}
          spec: {type: ClusterIP, loadBalancerClass: null}

    - name: The condition names the annotation
      ansible.builtin.assert:
        that: hello.status.conditions | selectattr('message', 'search', 'tailscale.com/hostname') | length == 2
      retries: 60
      delay: 1

    - name: The proxy works on
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://hello.lab.ts.net/", page: "{{ app_page }}"}

    - name: Rename it
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: service/hello
        patch: {metadata: {annotations: {tailscale.com/hostname: welcome}}}

    - name: The new name answers
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://welcome.lab.ts.net/", page: "{{ app_page }}"}

    - name: It is still the first pod and the first device
      ansible.builtin.assert:
        that:
          - hello_pods[0].metadata.uid == first_pod
          - hello_pods[0].status.containerStatuses[0].restartCount == 0
          - devices.welcome.id == first_device

    - name: Delete the pod
      ansible.builtin.command: kubectl -n tailscale delete pod {{ hello_pods[0].metadata.name }}
      changed_when: true

    - name: The next pod answers
      ansible.builtin.import_tasks: ../shared/tasks/fetch.yml
      vars: {url: "http://welcome.lab.ts.net/", page: "{{ app_page }}"}

    - name: It is the same device
      ansible.builtin.assert:
        that: devices.welcome.id == first_device

    - name: Stop exposing the Service
      ansible.builtin.import_tasks: ../shared/tasks/edit.yml
      vars:
        target: service/hello
        patch: {metadata: {annotations: {tailscale.com/expose: null}}}

    - name: Nothing of ours is left on it, and the device is gone
      ansible.builtin.assert:
        that:
          - hello.metadata.finalizers is undefined
          - hello.metadata.labels is undefined
          - hello.metadata.annotations | list == ['tailscale.com/hostname']
          - "hello.status == {'loadBalancer': {}}"
          - devices | list == ['laptop']
      retries: 60
      delay: 1
