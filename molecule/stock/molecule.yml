---
# The examples on the stock runner. Start the lab with RUNNER=stock.
{}
