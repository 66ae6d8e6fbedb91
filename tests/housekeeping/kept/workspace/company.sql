CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO customer VALUES (1, 'Copper Kettle'), (2, 'Juniper Cafe'), (3, 'Old Mill Inn');

CREATE TABLE invoice (id INTEGER PRIMARY KEY, amount INTEGER, outcome TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
INSERT INTO invoice
SELECT i, i * 37 % 50 * 10, IIF(i * 37 % 50 + i % 7 * 3 > 34, 'late', 'on time') FROM n;
