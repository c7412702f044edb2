CREATE SEQUENCE tickets;
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL);
INSERT INTO customers VALUES (1, 'Ada'), (2, 'Bo; Jr');
