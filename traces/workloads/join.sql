-- Fills two tables, indexes one, and joins them.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, amount INTEGER);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
INSERT INTO customers SELECT i, 'customer ' || i, i * 31 % 40 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
INSERT INTO orders SELECT i, i * 7919 % 5000 + 1, i * 104729 % 997 FROM n;

CREATE INDEX by_customer ON orders (customer);

SELECT region, count(*), sum(amount)
FROM customers JOIN orders ON orders.customer = customers.id
GROUP BY region ORDER BY 3 DESC;
