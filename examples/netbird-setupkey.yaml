---
# Keeps a valid key in the Secret setup-key-example-builders. Peers that log in with it join the group.
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata:
  name: example-builders
  namespace: netbird
spec:
  name: example-builders
  ephemeral: true
  duration: 24h
  autoGroups:
    - localRef:
        name: example-builders
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata:
  name: example-builders
  namespace: netbird
spec:
  name: example-builders
