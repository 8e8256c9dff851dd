---
in_lab: "{{ lookup('env', 'LAB_DRIVER') != '' }}"
zone_name: "{{ 'corp.example' if in_lab else lookup('env', 'NETBIRD_ZONE') }}"
wiki_host: "{{ 'wiki.corp.example' if in_lab else lookup('env', 'NETBIRD_HOST') }}"
lab_account: "{{ lookup('live', 'secret/netbird-admin', '--namespace=lab').data if in_lab else {} }}"
account:
  url: "{{ lab_account.url | b64decode if in_lab else lookup('env', 'NETBIRD_URL') or 'https://api.netbird.io' }}"
  token: "{{ lab_account.token | b64decode if in_lab else lookup('env', 'NB_API_KEY') }}"

example_files:
  - --filename={{ examples }}/netbird-router.yaml
  - --filename={{ examples }}/netbird-setupkey.yaml
  - --filename={{ examples }}/netbird-resource.yaml
  - --filename={{ examples }}/netbird-egress.yaml
example_text: "{{ query('file', *(example_files | map('replace', '--filename=', ''))) | join('\n') }}"
lab_objects: "{{ lookup('template', 'lab-objects.yaml.j2') }}"
# The example's pod is the client too: it is on no NetBird network.
in_pod: [kubectl, --namespace=netbird-example, exec, --stdin, shop, --]

# These are read again at each use. They are not in tasks, where ansible-lint would run their lookups.
subject: "{{ lookup('live', target, '--namespace=' ~ within | default('netbird-example')) }}"
router: "{{ lookup('live', 'networkrouter/example', '--namespace=netbird') }}"
router_pods: "{{ lookup('live', 'pods', '--namespace=netbird', '--selector=app.kubernetes.io/instance=example') }}"
second_pods: "{{ lookup('live', 'pods', '--namespace=netbird-second') }}"
shop: "{{ lookup('live', 'service/shop', '--namespace=netbird-example') }}"
slices: "{{ lookup('live', 'endpointslices', '--namespace=netbird-example', '--selector=kubernetes.io/service-name=' ~ service) }}"
children: "{{ lookup('live', child_kinds, '--all-namespaces', '--selector=meshwright.io/netbird') }}"
child_kinds: deployments,services,endpointslices,configmaps,secrets,serviceaccounts,roles,rolebindings,poddisruptionbudgets
remote_groups: "{{ lookup('netbird', 'groups', account=account) }}"
remote_keys: "{{ lookup('netbird', 'setup-keys', account=account) }}"
remote_networks: "{{ lookup('netbird', 'networks', account=account) }}"
remote_resources: "{{ lookup('netbird', 'networks/' ~ router.status.networkID ~ '/resources', account=account) }}"
zone: "{{ lookup('netbird', 'dns/zones', account=account) | selectattr('name', '==', zone_name) | first }}"
remote_records: "{{ lookup('netbird', 'dns/zones/' ~ zone.id ~ '/records', account=account) }}"
shop_records: "{{ remote_records | selectattr('name', 'match', 'shop[.]netbird-example[.]') }}"
remote_ids: "{{ (remote_groups + remote_keys + remote_networks + remote_records) | map(attribute='id') | sort }}"
ids_file: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/remote-ids.json"
ids_before: "{{ lookup('file', ids_file) | from_json }}"
