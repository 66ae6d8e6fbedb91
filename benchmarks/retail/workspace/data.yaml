{kind: source, name: shop, url: "sqlite:///shop.db"}
---
{kind: table, name: products, source: shop}
---
{kind: table, name: variants, source: shop}
---
{kind: table, name: users, source: shop}
---
{kind: table, name: methods, source: shop}
---
{kind: table, name: orders, source: shop}
---
{kind: table, name: lines, source: shop}
---
{kind: table, name: payments, source: shop}
---
{kind: table, name: products_shown, source: shop}
---
{kind: table, name: variants_shown, source: shop}
---
{kind: table, name: users_shown, source: shop}
---
{kind: table, name: orders_shown, source: shop}
