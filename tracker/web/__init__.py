"""Pages, forms and who may reach them."""
