select * from read_parquet('customers.parquet')
