---
version: 0.1
log:
  level: warn
storage:
  filesystem:
    rootdirectory: ${cache}/registry
http:
  addr: 127.0.0.1:5000
