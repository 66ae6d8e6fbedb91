-- Money is in cents. The views give each record in the form that db.json has.
CREATE TABLE products (product_id TEXT PRIMARY KEY, name TEXT);
CREATE TABLE variants (
    item_id TEXT PRIMARY KEY, product_id TEXT, options TEXT, available INT, cents INT
);
CREATE TABLE users (
    user_id TEXT PRIMARY KEY, first_name TEXT, last_name TEXT, email TEXT, address TEXT, orders TEXT
);
CREATE TABLE methods (
    user_id TEXT, id TEXT, source TEXT, brand TEXT, last_four TEXT, cents INT,
    PRIMARY KEY (user_id, id)
);
CREATE TABLE orders (
    order_id TEXT PRIMARY KEY, user_id TEXT, status TEXT, address TEXT, fulfillments TEXT,
    cancel_reason TEXT, return_items TEXT, return_method TEXT,
    exchange_items TEXT, exchange_new_items TEXT, exchange_method TEXT, exchange_cents INT
);
CREATE TABLE lines (
    id INTEGER PRIMARY KEY, order_id TEXT, name TEXT, product_id TEXT, item_id TEXT, options TEXT,
    cents INT
);
CREATE TABLE payments (id INTEGER PRIMARY KEY, order_id TEXT, type TEXT, method TEXT, cents INT);
CREATE INDEX variants_of_a_product ON variants (product_id);
CREATE INDEX lines_of_an_order ON lines (order_id);
CREATE INDEX payments_of_an_order ON payments (order_id);

CREATE VIEW variants_shown AS
SELECT item_id AS id, product_id, json_object(
    'item_id', item_id, 'options', json(options),
    'available', json(iif(available, 'true', 'false')), 'price', cents / 100.0
) AS record FROM variants;

CREATE VIEW products_shown AS
SELECT product_id AS id, json_object('name', name, 'product_id', product_id, 'variants', (
    SELECT json_group_object(id, json(record)) FROM variants_shown WHERE product_id = p.product_id
)) AS record FROM products p;

-- Patching an empty object leaves out the fields that are null.
CREATE VIEW users_shown AS
SELECT user_id AS id, json_patch('{}', json_object(
    'user_id', user_id, 'name', json_object('first_name', first_name, 'last_name', last_name),
    'address', json(address), 'email', email, 'orders', json(orders),
    'payment_methods', (
        SELECT json_group_object(id, json_object(
            'source', source, 'id', id, 'brand', brand, 'last_four', last_four,
            'balance', cents / 100.0
        )) FROM methods WHERE user_id = u.user_id
    )
)) AS record FROM users u;

CREATE VIEW orders_shown AS
SELECT order_id AS id, json_patch('{}', json_object(
    'order_id', order_id, 'user_id', user_id, 'address', json(address), 'status', status,
    'items', (
        SELECT json_group_array(json_object(
            'name', name, 'product_id', product_id, 'item_id', item_id, 'price', cents / 100.0,
            'options', json(options)
        )) FROM (SELECT * FROM lines WHERE order_id = o.order_id ORDER BY id)
    ),
    'fulfillments', json(fulfillments),
    'payment_history', (
        SELECT json_group_array(json_object(
            'transaction_type', type, 'amount', cents / 100.0, 'payment_method_id', method
        )) FROM (SELECT * FROM payments WHERE order_id = o.order_id ORDER BY id)
    ),
    'cancel_reason', cancel_reason,
    'return_items', json(return_items), 'return_payment_method_id', return_method,
    'exchange_items', json(exchange_items), 'exchange_new_items', json(exchange_new_items),
    'exchange_payment_method_id', exchange_method,
    'exchange_price_difference', exchange_cents / 100.0
)) AS record FROM orders o;

-- The table `given` holds each record of db.json, with its part and its id.
INSERT INTO products SELECT id, record ->> 'name' FROM given WHERE part = 'products';

INSERT INTO variants
SELECT v.key, g.id, v.value -> 'options', v.value ->> 'available',
    round((v.value ->> 'price') * 100)
FROM given g, json_each(record, '$.variants') v WHERE part = 'products';

INSERT INTO users
SELECT id, record ->> '$.name.first_name', record ->> '$.name.last_name', record ->> 'email',
    record -> 'address', record -> 'orders'
FROM given WHERE part = 'users';

INSERT INTO methods
SELECT g.id, m.key, m.value ->> 'source', m.value ->> 'brand', m.value ->> 'last_four',
    round((m.value ->> 'balance') * 100)
FROM given g, json_each(record, '$.payment_methods') m WHERE part = 'users';

INSERT INTO orders (order_id, user_id, status, address, fulfillments)
SELECT id, record ->> 'user_id', record ->> 'status', record -> 'address', record -> 'fulfillments'
FROM given WHERE part = 'orders';

INSERT INTO lines (order_id, name, product_id, item_id, options, cents)
SELECT g.id, i.value ->> 'name', i.value ->> 'product_id', i.value ->> 'item_id',
    i.value -> 'options', round((i.value ->> 'price') * 100)
FROM given g, json_each(record, '$.items') i WHERE part = 'orders' ORDER BY g.id, i.key;

INSERT INTO payments (order_id, type, method, cents)
SELECT g.id, p.value ->> 'transaction_type', p.value ->> 'payment_method_id',
    round((p.value ->> 'amount') * 100)
FROM given g, json_each(record, '$.payment_history') p WHERE part = 'orders' ORDER BY g.id, p.key;
