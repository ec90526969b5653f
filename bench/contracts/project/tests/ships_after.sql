select id from {{ ref('orders') }} where shipped_at < placed_at
