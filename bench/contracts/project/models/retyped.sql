select quantity from read_parquet('orders.parquet') limit 1000
