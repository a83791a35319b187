-- Fills a library's tables, changes some rows, and reports on the loans.
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, year INTEGER);
CREATE TABLE loans (id INTEGER PRIMARY KEY, book INTEGER, days INTEGER, reader TEXT);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
INSERT INTO books SELECT i, 'volume ' || (i * 37 % 1009), 1900 + i * 13 % 120 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12000)
INSERT INTO loans SELECT i, i * 613 % 2000 + 1, i * 29 % 45, 'reader ' || (i % 300) FROM n;

CREATE INDEX by_book ON loans (book);
UPDATE loans SET days = days + 7 WHERE book % 10 = 0;
DELETE FROM loans WHERE days = 3;

SELECT year / 10, count(*), max(days), sum(days)
FROM books JOIN loans ON loans.book = books.id
GROUP BY 1 ORDER BY 2 DESC, 1;
SELECT reader, avg(days) FROM loans WHERE reader LIKE '%1_' GROUP BY reader ORDER BY 2, 1 LIMIT 5;
