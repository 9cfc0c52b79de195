"""`dap plan`: a whole purchase, from its settings and the orders so far to the next batches."""
