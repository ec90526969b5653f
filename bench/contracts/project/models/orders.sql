select * from read_parquet('orders.parquet')
