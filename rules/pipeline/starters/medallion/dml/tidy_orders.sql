SELECT * EXCEPT (status), lower(trim(status)) AS status
FROM STREAM(live.v_raw_orders)
