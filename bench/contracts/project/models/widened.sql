select quantity, sku from read_parquet('orders.parquet') limit 1000
