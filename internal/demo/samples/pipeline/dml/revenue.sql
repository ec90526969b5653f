SELECT c.segment, sum(p.amount) AS revenue
FROM live.orders o
JOIN live.v_customers c USING (customer_id)
JOIN live.v_payments p USING (order_id)
GROUP BY c.segment
