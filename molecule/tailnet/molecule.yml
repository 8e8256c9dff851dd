---
# Two tailnets at once, and each kind of credentials.
{}
