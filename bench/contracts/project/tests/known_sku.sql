select id from {{ ref('orders') }} where not regexp_full_match(sku, 'SKU-[0-9]{5}')
