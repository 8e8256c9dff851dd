---
- name: Add keys for the bucket
  ansible.builtin.command: kubectl -n tailscale create secret generic bucket --from-literal=AWS_ACCESS_KEY_ID=example
  changed_when: true

- name: Move to S3 and two replicas, without the player
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch:
      spec:
        enableUI: false
        replicas: 2
        tags: ["tag:a"]
        storage: {s3: {bucket: sessions, credentials: {secret: {name: bucket}}}}
        statefulSet:
          labels: {team: security}
          pod:
            labels: {team: audit}
            nodeSelector: {kubernetes.io/os: linux}
            serviceAccount: {name: archivist, annotations: {example.com/role: writer}}
            container:
              env: [{name: AWS_REGION, value: lab}]
              resources: {limits: {memory: 256Mi}}

- name: Wait for both replicas
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: Each field has arrived, and the first device is the same
  ansible.builtin.assert:
    that:
      - wanted | difference(environment_lines) == []
      - "'TSRECORDER_UI=true' not in environment_lines"
      - lookup('children', 'statefulsets', 'recorder')[0].metadata.labels.team == 'security'
      - recorder_pods | map(attribute='metadata.labels.team') == ['audit', 'audit']
      - recorder_pods[0].spec.containers[0].resources.limits.memory == '256Mi'
      - "recorder_pods[0].spec.nodeSelector == {'kubernetes.io/os': 'linux'}"
      - accounts | map(attribute='metadata.name') == ['archivist']
      - accounts[0].metadata.annotations['example.com/role'] == 'writer'
      - subject.status.devices | map(attribute='url', default='') == ['', '']
      - devices['recorder-0'].id == first_device
      - devices['recorder-1'].tags == ['tag:a']
  vars:
    wanted: ["TSRECORDER_DST=s3://s3.lab.test", TSRECORDER_BUCKET=sessions, AWS_ACCESS_KEY_ID=example, AWS_REGION=lab]

- name: Scale down
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {replicas: 1}}

- name: Only the first device is left
  ansible.builtin.assert:
    that:
      - devices | sort == ['laptop', 'recorder-0']
      - subject.status.devices | length == 1
  retries: 60
  delay: 1
