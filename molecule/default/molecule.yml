---
# Services, exposed in each way.
{}
