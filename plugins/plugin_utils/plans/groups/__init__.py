"""ProxyGroups. A member writes a record of what it wants; its group writes all the rest, and answers in a roster."""
