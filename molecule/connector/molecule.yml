---
# Connectors in each role, edited and scaled.
{}
