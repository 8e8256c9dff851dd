---
# Molecule scenarios use this collection. The operator does not.
collections:
  - name: kubernetes.core
    version: ">=5.0.0"
